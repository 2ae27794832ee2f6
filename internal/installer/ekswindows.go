package installer

import (
	"github.com/kubeletargs/kubeletargs/shellquote/windows"
)

// WindowsOption is the parameter of Start-EKSBootstrap.ps1 that takes kubelet's flags.
const WindowsOption = "-KubeletExtraArgs"

// ReadEKSWindows reads the PowerShell string after -KubeletExtraArgs. The script adds
// its value, as it stands, to the command line of kubelet's service.
func ReadEKSWindows(text string) Reading {
	line, err := windows.ParseLiteral(text)
	if err != nil {
		return failed(err)
	}
	const program = "kubelet.exe"
	argv, err := windows.Split(program + " " + line)
	if err != nil {
		return failed(err)
	}
	words := locate(argv[1:], text)
	return Reading{Words: words, Problems: AlteredByServiceManager(words), Preset: BootstrapPreset, Windows: true}
}

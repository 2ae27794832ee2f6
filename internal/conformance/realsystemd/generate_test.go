package realsystemd_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/conformance/realsystemd"
)

// A generator makes nodes as people leave them. Every argument differs, so that
// the result shows which file won.
type generator struct {
	*rand.Rand
	realsystemd.Node
	mess   int // from 0, for none
	serial int
}

var unitDirs = []string{
	"etc/systemd/system.control", "run/systemd/system.control", "etc/systemd/system", "etc/systemd/system",
	"etc/systemd/system.attached", "run/systemd/system", "usr/local/lib/systemd/system", "usr/lib/systemd/system",
}

// or returns usual, or now and then one of the others.
func (g *generator) or(usual string, others ...string) string {
	if g.IntN(30) < g.mess {
		return pick(g.Rand, others...)
	}
	return usual
}

func (g *generator) node(units int) (realsystemd.Node, []string) {
	g.Files, g.Links = map[string]string{}, map[string]string{}
	if g.IntN(2) == 0 {
		g.Links["lib"] = "usr/lib"
	}
	g.Files[pick(g.Rand, unitDirs...)+"/service.d/20-b.conf"] = "[Service]\nEnvironment=C=--for-all\n"
	var names []string
	for i := range units {
		stem := fmt.Sprintf("u%d-", i)
		name := stem + "x-y.service"
		names = append(names, name)
		for range 1 + g.IntN(2) {
			g.Files[pick(g.Rand, unitDirs...)+"/"+name] = g.unitFile(stem, true)
		}
		for range g.IntN(6) {
			dir := pick(g.Rand, name, name, name, stem+".service", stem+"x-.service") + ".d/"
			file := pick(g.Rand, "10-a.conf", "20-b.conf", "9.conf", "Z.conf", "override.conf")
			g.add(pick(g.Rand, unitDirs...)+"/"+dir+g.or(file, "."+file, file+".bak", "10-a.CONF"), g.unitFile(stem, false))
		}
		for _, file := range []string{"a.env", "b.env", "c", ".d.env", "e/f.env"} {
			if g.IntN(8) > 0 {
				g.add("etc/"+stem+"/"+file, g.environmentFile())
			}
		}
	}
	return g.Node, names
}

// add creates a file, a mask, or a link to a file.
func (g *generator) add(name, content string) {
	delete(g.Files, name)
	delete(g.Links, name)
	g.serial++
	elsewhere := fmt.Sprint("srv/", g.serial)
	switch g.IntN(24) {
	case 0:
		g.Files[name] = ""
	case 1:
		g.Links[name] = "/dev/null"
	case 2:
		g.Links[name], g.Files[elsewhere] = "/"+elsewhere, content
	case 3:
		g.Links[name], g.Files[elsewhere] = strings.Repeat("../", 8)+elsewhere, content
	case 4:
		g.Links[name] = g.or("/dev/null", "/nothing", "/"+name, "/srv")
	default:
		g.Files[name] = content
	}
}

func (g *generator) unitFile(stem string, main bool) string {
	lines := []string{g.or("[Service]", "[service]", "", "[Service", "[ Service ]", "[Unit]", "[Service] # a", "[X-Service]")}
	for range g.IntN(5) {
		switch g.IntN(12) {
		case 0, 1, 2, 3, 4:
			quote := pick(g.Rand, `"`, `"`, `'`, "")
			value := quote + g.name() + "=" + g.words() + g.or(quote, "", `"`)
			lines = append(lines, g.setting("Environment", value+g.or("", " B=--second", " # a", ` C="--x --y"`)))
		case 5, 6, 7, 8:
			file := pick(g.Rand, "a.env", "b.env", "c", "*.env", "?.env", "[!a]*", "[a-b].env", "*/f.env", ".*", "e")
			prefix := g.or("-/etc/", "/etc/", "/etc/", "-etc/", "-%E/", "-//etc/./", "-/etc/../etc/", `"/etc/`, "-/%z/")
			lines = append(lines, g.setting("EnvironmentFile", prefix+stem+"/"+file+g.or("", "/", " # a")))
		case 9:
			lines = append(lines, g.setting("UnsetEnvironment", pick(g.Rand, "A", "B=", "C=--for-all", `"A" \q B`, "")))
		case 10:
			lines = append(lines, g.setting(pick(g.Rand, "Environment", "EnvironmentFile"), ""))
		default:
			lines = append(lines, g.or("# a", `# a \`, "; a", "--lost", "A=--lost", "\xff", "#\xff", "[Install]", "X-A=b\\", "=a"))
		}
	}
	if main || g.IntN(3) == 0 {
		if !main {
			lines = append(lines, g.setting("ExecStart", ""))
		}
		prefix := pick(g.Rand, "", "", "", "", "-", "+", "!!", ":", "-!", g.or("", "--", "+!", "; ", "-@", `"`))
		command := prefix + g.or("/usr/bin/kubelet", `"/usr/bin/kubelet"`, "kubelet", "bin/kubelet", "/usr//bin/kubelet", "/usr/bin/")
		if command == "--kubelet" || command == "+!kubelet" { // a bare name that is valid, but names no program
			command = "kubelet"
		}
		if strings.Contains(prefix, "@") {
			command += " zero"
		}
		for range 2 + g.IntN(4) {
			command += pick(g.Rand, " ", " ", " \\\n  ", " \\\n# a\n\t") + g.or(
				pick(g.Rand, "$A", "$B", "$C", "${A}", "--x=${B},${C}", `"$C"`, g.word()),
				"--x=$A", "$A/x", "$$A", "${A:-x}", "${A", "$", "${}", `\;`, `";"`, "'${B} x'", "$${A}", "a$$$$", "${A:${B}}", "$%{A}")
		}
		lines = append(lines, g.setting("ExecStart", command+g.or("", " ;", " ; /usr/bin/kubelet", ` \`, `\ `)))
		if g.IntN(2) == 0 {
			lines = append(lines, g.setting("Environment", g.name()+"="+g.word()))
		}
	}
	return g.save(lines)
}

func (g *generator) setting(key, value string) string {
	return g.or("", " ", "\t", "\ufeff", "#") + g.or(key, key, key, strings.ToLower(key)) + g.or("=", " = ", "= ", " =", " ") + value + g.or("", " ", "\t")
}

func (g *generator) environmentFile() string {
	var lines []string
	for range g.IntN(4) {
		quote := pick(g.Rand, `"`, `"`, `'`, "")
		line := g.or("", " ", "export ", "#", "; ", "=") + g.name() + g.or("=", " = ", "= ", "", "+=") + quote + g.words() + g.or(quote, "", `"`)
		lines = append(lines, line+g.or("", " ", " # a", `\`, `\ `, ` "--more"`, "--more", "\n# a \\", "\x00"))
	}
	return g.save(lines)
}

func (g *generator) save(lines []string) string {
	end := g.or("\n", "\r\n", "\r\n", "\r\n", "\r", "\n\n", "\n\r")
	return g.or("", "\ufeff", "\n") + strings.ReplaceAll(strings.Join(lines, "\n"), "\n", end) + pick(g.Rand, end, end, "")
}

func (g *generator) name() string { return g.or(pick(g.Rand, "A", "B", "C"), "a", "1A", "A-B", "") }

func (g *generator) words() string {
	var words string
	for i := range g.IntN(4) {
		if i > 0 {
			words += pick(g.Rand, " ", " ", " ", " \\\n  ", g.or("\t", "\n", "\\\n"))
		}
		words += g.word()
	}
	return words
}

func (g *generator) word() string {
	g.serial++
	word := fmt.Sprint("--w", g.serial)
	for range 3 {
		word += g.or("", `="a b"`, `='a b'`, `"`, `'`, `\"`, `\'`, `\\`, `\ `, `\s`, `\t`, `\q`, `\x41`, `\x00`, `\xff`, `\x4`, `\101`, `\400`,
			`\u00e9`, `\ud800`, `\ufffe`, `\U0001F600`, `\U0000FFFE`, "%", "%%", "%2", "%n", "%z", "%,", "$A", `\$`, "#", ";", "é", "\xff", "\ufffe", "\x01", `""`)
	}
	return word
}

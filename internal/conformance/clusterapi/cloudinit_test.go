package clusterapi_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/scan"
)

var messages = flag.Int("messages", 400, "the number of seeded texts of user data")

// A composer makes user data that gives kubelet one flag, beside things that may displace that.
type composer struct {
	*rand.Rand
	t *testing.T
}

const wanted = "--max-pods=77"

// mostly returns the first choice, or now and then any.
func (c composer) mostly(choices ...string) string {
	if c.IntN(3) > 0 {
		return choices[0]
	}
	return pick(c.Rand, choices)
}

func (c composer) packed(text string, gzips bool) string {
	if gzips {
		var b bytes.Buffer
		w := gzip.NewWriter(&b)
		_, err := w.Write([]byte(text))
		check(c.t, errors.Join(err, w.Close()))
		text = b.String()
	}
	return base64.StdEncoding.EncodeToString([]byte(text))
}

func (c composer) file(content string) string {
	entry := "- path: /run/node/etc/default/kubelet\n" + c.mostly("", "  append: true\n", "  defer: true\n")
	if c.IntN(3) > 0 {
		return entry + "  content: |\n    " + content + "\n"
	}
	encoding := pick(c.Rand, []string{"b64", "Base64", "gz+b64", "gzip+base64", "b64+gz"})
	isRight := c.IntN(4) > 0 || !strings.Contains(content, wanted)
	if !strings.Contains(content, wanted) {
		encoding = "b64"
	}
	packed := c.packed(content+"\n", strings.Contains(encoding, "gz") == isRight)
	return entry + "  encoding: " + encoding + "\n  content: " + packed + "\n"
}

// body returns a cloud-config or a script, and the type that it is meant to have.
func (c composer) body(hasFlag bool) (text, mediaType string) {
	call := "/etc/eks/bootstrap.sh a --kubelet-extra-args " + wanted
	jinja := c.mostly("", "## template: jinja\n", "## template:jinja\n", "## Template: Jinja\n")
	header := jinja +
		c.mostly("#cloud-config\n", "", "# ours\n#cloud-config\n", "\n#cloud-config\n", "# cloud-config\n")
	switch choice := c.IntN(4); {
	case !hasFlag:
		merge := c.mostly("", "merge_how: list(append)+dict(recurse_list)\n")
		return header + merge + pick(c.Rand, []string{
			"write_files:\n- {path: /run/node/etc/motd, content: a}\n",
			"runcmd: [date]\n", "packages: [a]\n", "write_files: [\n",
		}), "text/cloud-config"
	case choice == 0:
		return jinja + "#!/bin/sh\n" + call + "\n", "text/x-shellscript"
	case choice == 1:
		return header + "runcmd:\n- " + call + "\n", "text/cloud-config"
	}
	files := []string{c.file("KUBELET_EXTRA_ARGS=" + wanted)}
	if c.IntN(4) == 0 {
		files = slices.Insert(files, c.IntN(2), c.file("OTHER=a"))
	}
	return header + "write_files:\n" + strings.Join(files, ""), "text/cloud-config"
}

func (c composer) part(hasFlag bool) string {
	body, mediaType := c.body(hasFlag)
	if strings.HasPrefix(body, "##") && c.IntN(2) == 0 {
		mediaType = "text/jinja2"
	}
	mediaType = c.mostly(mediaType, "", "text/plain", "text/x-shellscript", "text/yaml",
		strings.ToUpper(mediaType), "application/gzip")
	headers := ""
	if mediaType != "" {
		headers = "Content-Type: " + mediaType + "\n"
	}
	if gzips := mediaType == "application/gzip"; gzips || c.IntN(6) == 0 {
		headers += "Content-Transfer-Encoding: base64\n"
		body = c.packed(body, gzips) + "\n"
	}
	return "--B\n" + headers + "\n" + body
}

func (c composer) userData() string {
	// A file with no header at all is taken for a part, whose type is given elsewhere.
	if body, _ := c.body(true); c.IntN(5) == 0 && strings.Contains(body, "#") {
		return body
	}
	parts := []string{c.part(true)}
	for range c.IntN(3) {
		parts = slices.Insert(parts, c.IntN(len(parts)+1), c.part(false))
	}
	return c.mostly("MIME-Version: 1.0\n", "mime-version: 1.0\n", "", "\nMIME-Version: 1.0\n") +
		"Content-Type: multipart/mixed; boundary=B\n\n" + strings.Join(parts, "") + "--B--\n"
}

func TestWhatCloudInitLosesIsReported(t *testing.T) {
	m := newMachine(t)
	var arrived, reported, missed int
	for seed := range *messages {
		text := composer{rand.New(rand.NewPCG(21, uint64(seed))), t}.userData()
		delivered, err := m.ask(map[string]any{"action": "deliver", "text": text, "data": map[string]any{}})
		check(t, err)
		arrives := strings.Contains(delivered, wanted)

		problems := scan.CheckText("user-data", []byte(text), scan.Options{}).Problems()
		isLoss := func(p kubeletargs.Problem) bool { return p.Code == kubeletargs.Dropped }
		isUnread := func(p kubeletargs.Problem) bool { return !p.Warning || p.Code == kubeletargs.Unresolved }
		switch isReported := slices.ContainsFunc(problems, isLoss); {
		case arrives && isReported:
			t.Errorf("the flag arrives from:\n%s\nbut we say: %v", text, problems)
		case arrives:
			arrived++
		case isReported:
			reported++
		case slices.ContainsFunc(problems, isUnread):
			missed++ // but not in silence
		default:
			t.Errorf("the flag is lost from:\n%s\nand we say: %v", text, problems)
		}
	}
	t.Logf("%d arrive; of the others, %d are reported as lost, and %d as not judged", arrived, reported, missed)
	if min(arrived, reported) < *messages/5 {
		t.Error("the samples are too much alike")
	}
}

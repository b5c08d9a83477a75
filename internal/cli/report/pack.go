package report

import (
	"path/filepath"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/library/pack"
)

type packReport struct {
	Dir       string          `json:"dir"`
	Checksums string          `json:"checksums"`
	Archives  []packedArchive `json:"archives"`
	NotPacked []string        `json:"not_packed"`
	LeftOut   []string        `json:"left_out"`
}

type packedArchive struct {
	Module  string   `json:"module"`
	File    string   `json:"file"`
	SHA256  string   `json:"sha256"`
	Size    int      `json:"size"`
	Written bool     `json:"written"`
	Files   []string `json:"files"`
}

// Pack prints what was packed.
func (p Printer) Pack(result *pack.Result, asJSON bool) error {
	report := packReport{Dir: result.Dir, Checksums: pack.ChecksumsName, NotPacked: result.Others, LeftOut: result.LeftOut}
	written, size := 0, 0
	for _, a := range result.Archives {
		report.Archives = append(report.Archives, packedArchive{a.Module, a.Name, a.SHA256, a.Size, a.Written, a.Files})
		if size += a.Size; a.Written {
			written++
		}
	}
	for _, dir := range result.Others {
		p.Warn(dir + " is not packed: gen did not write it, and it has no " + filepath.Join("examples", "basic"))
	}
	if len(result.LeftOut) > 0 {
		p.Warn("not packed, as no code names them: " + english.SomeOf(result.LeftOut) +
			"; --files GLOB adds any that callers need")
	}
	p.Say("Packed %s into %s, %d kB: %d written, %d there already.",
		english.Count(len(result.Archives), "module"), result.Dir, (size+999)/1000, written, len(result.Archives)-written)
	if asJSON {
		return printJSON(p.Stdout, report)
	}
	return nil
}

package outdir

import (
	"errors"
	"os"
	"path/filepath"
)

const (
	fileMode   = 0o644
	scriptMode = 0o755
	dirMode    = 0o755
)

// ReplaceFile writes one file so that a reader, or a run that is killed, sees all of it or none.
func ReplaceFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(content)
	if err := errors.Join(err, temp.Chmod(fileMode), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}

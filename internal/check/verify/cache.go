package verify

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/load"
)

// cacheLayout is part of each path. It must change whenever verify checks more, or a folderSummary holds more.
const cacheLayout = "v2"

// Cache remembers what folders need and which examples passed, by content. A nil Cache remembers nothing.
type Cache struct {
	dir      string
	warn     func(string)
	warnOnce sync.Once
}

// OpenCache uses the user's cache directory. It returns nil, with a warning, if there is none.
func OpenCache(warn func(string)) *Cache {
	dir, err := os.UserCacheDir()
	if err != nil {
		warn(fmt.Sprintf("passes are not remembered: %v", err))
		return nil
	}
	return &Cache{dir: filepath.Join(dir, "tfmodgen", "verify", cacheLayout), warn: warn}
}

func (c *Cache) write(name string, content []byte) {
	if err := fspath.ReplaceFile(filepath.Join(c.dir, name), content); err != nil {
		c.warnOnce.Do(func() { c.warn(fmt.Sprintf("passes are not remembered: %v", err)) })
	}
}

// summarise gives a folder's summary and the hash of its configuration, or "" if that is not known.
// It parses a content only once, since parsing all of a large provider's modules takes longer than planning one.
func (c *Cache) summarise(path string) (summary *folderSummary, hash string) {
	if c == nil {
		return readFolder(path), ""
	}
	hash = hashFolder(path)
	name := filepath.Join("folders", hash+".json")
	text, err := os.ReadFile(filepath.Join(c.dir, name))
	if err == nil && json.Unmarshal(text, &summary) == nil && summary != nil && summary.Providers != nil {
		return summary, hash
	}
	summary = readFolder(path)
	if hash == "" || len(summary.problems) > 0 || hashFolder(path) != hash {
		return summary, ""
	}
	text, _ = json.Marshal(summary) // it holds only text and numbers
	c.write(name, text)
	return summary, hash
}

// hashFolder returns "" if the folder's configuration files cannot be read.
func hashFolder(path string) string {
	entries, err := os.ReadDir(path)
	if err != nil {
		return ""
	}
	sum := sha256.New()
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || !load.IsConfig(name) && !load.IsAutoVarFile(name) && !isMockFile(name) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(path, name))
		if err != nil {
			return ""
		}
		fmt.Fprintf(sum, "%q %d\n", name, len(text))
		sum.Write(text)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// passName names the record that an example passed with these tools.
func passName(s *subject, tools string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", s.content, s.members, tools))
	return filepath.Join("passed", hex.EncodeToString(sum[:]))
}

// recallPass reports whether the example has passed, and gives the members that it did not make.
func (c *Cache) recallPass(s *subject, tools string) (absent []string, hasPassed bool) {
	if c == nil || !s.isCacheable {
		return nil, false
	}
	text, err := os.ReadFile(filepath.Join(c.dir, passName(s, tools)))
	hasPassed = err == nil && json.Unmarshal(text, &absent) == nil
	return absent, hasPassed
}

// rememberPass does nothing for an example that was edited during the run, since either content may have been planned.
func (c *Cache) rememberPass(s *subject, tools string) {
	if c != nil && s.isCacheable && slices.Equal(inspect(&Result{Example: s.result.Example}, c).content, s.content) {
		text, _ := json.Marshal(s.result.absent) // it holds only text
		c.write(passName(s, tools), text)
	}
}

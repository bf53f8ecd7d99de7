package report_test

import (
	"bytes"
	"flag"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"wireback/internal/activity"
	"wireback/internal/config"
	"wireback/internal/enforce"
	"wireback/internal/episodic"
	"wireback/internal/journal"
	"wireback/internal/memory"
	"wireback/internal/report"
	"wireback/internal/status"
	"wireback/internal/testkit"
	"wireback/internal/workspace"
)

var pictures = flag.Bool("pictures", false, "redraw docs/images with Chromium")

// store writes a history as the hooks and commands would have, and returns its project.
func store(t *testing.T, h report.History) *workspace.Project {
	t.Helper()
	box := testkit.NewSandbox(t)
	p := box.Project().Open(filepath.Dir(filepath.Dir(box.Write(filepath.Join(box.Home, h.Project, ".git", "HEAD"), ""))))
	noon := func(day string) time.Time {
		at, err := time.ParseInLocation(time.DateOnly, day, time.Local)
		testkit.Must(t, err)
		return at.Add(12 * time.Hour)
	}
	glosses := map[string]string{}
	for _, l := range h.Lessons {
		if glosses[l.ID] = l.Gloss; l.Graduated == "" {
			continue
		}
		lessons := memory.Open(p)
		lessons.Now = func() time.Time { return noon(l.Graduated) }
		created, err := lessons.Create(memory.Draft{ID: l.ID, Text: l.Gloss, Graduated: true})
		testkit.Must(t, err)
		if l.Enforced != "" {
			lessons.Now = func() time.Time { return noon(l.Enforced) }
			_, err = enforce.Save(p, lessons, created[0].After, config.Check{ID: l.ID, Say: l.Gloss, Command: []string{"false"}}, p.OwnConfig())
			testkit.Must(t, err)
			p.ForgetConfig()
		}
	}
	var hits []episodic.Hit
	for i, hit := range h.Hits {
		hits = append(hits, episodic.Hit{ID: hit.ID, Gloss: glosses[hit.ID], Evidence: "seen", Time: noon(hit.Day), Session: hit.Session, Event: fmt.Sprint(i)})
	}
	_, err := episodic.Hits(p).Record(hits...)
	testkit.Must(t, err)
	for i, e := range h.Activity {
		h.Activity[i].Session = episodic.SessionTag(e.Session)
	}
	testkit.Must(t, activity.Record(p, h.Activity))
	testkit.Must(t, journal.Journal(p.Journal()).Add(journal.Record{Time: noon(h.Installed), Part: "radar-hook", Status: journal.Completed}))
	return p
}

func TestAStoredHistoryGivesTheSameFigures(t *testing.T) {
	want := report.Build(report.Sample(), report.SampleNow)
	got := report.Build(report.Load(store(t, report.Sample()), nil, report.SampleNow), report.SampleNow)
	// The intervals' last digits depend on the order of the sessions, whose tags differ.
	figures := func(r report.Report) []any {
		list := []any{r.Problems, r.Turns, r.Sessions, r.Hits, r.UnratedHits, r.Blocks, r.Cost, r.Friction.BaselineTo, report.Change(r.Overall)}
		for _, l := range r.Lessons {
			list = append(list, l.Lesson, l.Weekly, l.Rate.Units)
		}
		return list
	}
	if !reflect.DeepEqual(figures(got), figures(want)) {
		t.Errorf("got  %+v\nwant %+v", figures(got), figures(want))
	}
}

func TestPictures(t *testing.T) {
	if !*pictures {
		t.Skip("run with -pictures to redraw the README's pictures")
	}
	var page strings.Builder
	testkit.Must(t, report.Build(report.Sample(), report.SampleNow).WriteHTML(&page))
	screenshot(t, "report.png", page.String(), 1120, 1200)

	s := status.Gather(store(t, report.Sample()), nil, report.SampleNow)
	s.Lessons.Pending, s.Lessons.Active = 3, 11
	s.Jobs = []status.Job{{Name: "dream", Healthy: true}, {Name: "backup", Healthy: true}}
	s.Next = s.Next[:1]
	screen := "\x1b[2m$\x1b[m wireback\n" + s.Screen(80)
	screenshot(t, "status.png", terminal(screen), 790, 48+21*strings.Count(screen, "\n"))
}

// terminal shows text with the few styles that the status uses.
func terminal(screen string) string {
	styled := regexp.MustCompile(`\x1b\[(\d+)m(.*?)\x1b\[m`).ReplaceAllString(html.EscapeString(screen), `<span class="s$1">$2</span>`)
	return `<!doctype html><meta charset="utf-8"><style>
		body { margin: 24px 28px; background: #16181d; color: #dfe2e8 }
		pre { margin: 0; font: 15px/21px "DejaVu Sans Mono", Menlo, monospace }
		.s1 { font-weight: bold } .s2 { color: #8a919e } .s31 { color: #ff8a76 }
		.s32 { color: #56cc98 } .s33 { color: #efb454 } .s34 { color: #7fa6ff }
	</style><pre>` + styled
}

func screenshot(t *testing.T, name, page string, width, height int) {
	t.Helper()
	dir, images := t.TempDir(), filepath.Join(testkit.Root(), "docs", "images")
	testkit.Must(t, os.MkdirAll(images, 0o755))
	testkit.Must(t, os.WriteFile(filepath.Join(dir, "page.html"), []byte(page), 0o600))
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--disable-lcd-text", "--hide-scrollbars", "--force-device-scale-factor=1.5",
		"--user-data-dir=" + dir, fmt.Sprintf("--window-size=%d,%d", width, height), "--screenshot=" + filepath.Join(images, name),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium will not start as root without it.
	}
	chromium := exec.CommandContext(t.Context(), "chromium", append(args, "file://"+filepath.Join(dir, "page.html"))...)
	if output, err := chromium.CombinedOutput(); err != nil {
		t.Fatalf("chromium: %v\n%s", err, output)
	}
	shrink(t, filepath.Join(images, name))
}

// shrink keeps a picture's 256 commonest colours, which makes its file a third of the size.
func shrink(t *testing.T, path string) {
	t.Helper()
	data, err := os.ReadFile(path)
	testkit.Must(t, err)
	full, err := png.Decode(bytes.NewReader(data))
	testkit.Must(t, err)
	box, uses := full.Bounds(), map[color.Color]int{}
	for i := range box.Dx() * box.Dy() {
		uses[full.At(i%box.Dx(), i/box.Dx())]++
	}
	colours := slices.SortedFunc(maps.Keys(uses), func(a, b color.Color) int { return uses[b] - uses[a] })
	small := image.NewPaletted(box, colours[:min(256, len(colours))])
	draw.Draw(small, box, full, image.Point{}, draw.Src)
	var out bytes.Buffer
	testkit.Must(t, (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&out, small))
	testkit.Must(t, os.WriteFile(path, out.Bytes(), 0o600))
}

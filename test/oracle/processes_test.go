package oracle

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	. "picket/test/pickettest"
)

// A realProcess is a process as it really was. Its command is its name.
type realProcess struct {
	name, host, image string
	pid               int
	parent            *realProcess
	ended             bool
}

// A machinePark plays processes on two hosts with few process ids, and logs them as Windows would.
type machinePark struct {
	runs   []*realProcess
	events []string
	now    time.Time
}

const processCatalog = `    process:
      - {start: {id: 1}, end: {id: 5}, host: host, guid: guid, pid: pid, image: image, command: cmd,
         parent: {guid: pguid, pid: ppid, image: pimage}}
      - {start: {id: 4688}, end: {id: 4689}, host: host, pid: newpid, image: newimage, command: cmd,
         parent: {pid: pid, image: pimage}, actor: {pid: pid}}`

func (m *machinePark) log(delay time.Duration, r *realProcess, format string, values ...any) {
	at := m.now.Add(delay).Format(time.RFC3339Nano)
	m.events = append(m.events, fmt.Sprintf(`{"@timestamp":%q,"host":%q,%s}`, at, r.host, fmt.Sprintf(format, values...)))
}

// step lets a live process start another, whose id's last holder then ends. Not every end is logged.
func (m *machinePark) step(rt *rapid.T) {
	m.now = m.now.Add(rapid.SampledFrom([]time.Duration{2 * time.Minute, time.Hour, 9 * time.Hour}).Draw(rt, "pause"))

	live := slices.DeleteFunc(slices.Clone(m.runs), func(r *realProcess) bool { return r.ended })
	parent := live[rapid.IntRange(0, len(live)-1).Draw(rt, "parent")]
	pid := rapid.IntRange(10, 15).Filter(func(pid int) bool { return pid != parent.pid }).Draw(rt, "pid")
	for _, holder := range live {
		if holder.host == parent.host && holder.pid == pid {
			holder.ended = true
			if rapid.Bool().Draw(rt, "logs the end") {
				m.log(-5*time.Second, holder, `"id":"4689","pid":"%#x"`, pid)
			}
		}
	}

	r := &realProcess{name: fmt.Sprint("run", len(m.runs)), host: parent.host, pid: pid, parent: parent}
	r.image = rapid.SampledFrom([]string{"cmd.exe", "sh"}).Draw(rt, "image")
	m.runs = append(m.runs, r)

	loggers := rapid.SampledFrom([]string{"sysmon", "security", "sysmon security"}).Draw(rt, "loggers")
	if strings.Contains(loggers, "sysmon") {
		m.log(0, r, `"id":"1","guid":%q,"pid":"%d","image":%q,"cmd":%[1]q,"pguid":%[4]q,"ppid":"%d","pimage":%q`,
			r.name, r.pid, r.image, parent.name, parent.pid, parent.image)
	}
	if strings.Contains(loggers, "security") {
		delay := time.Duration(rapid.IntRange(-2000, 2000).Draw(rt, "delay")) * time.Millisecond
		m.log(delay, r, `"id":"4688","newpid":"%#x","newimage":%q,"cmd":%q,"pid":"%#x","pimage":%q`,
			r.pid, r.image, r.name, parent.pid, parent.image)
	}
}

// above lists a run's ancestors and itself, each after its depth.
func (r *realProcess) above(depth, most int) []string {
	if r == nil || depth < -most {
		return nil
	}
	return append(r.parent.above(depth-1, most), fmt.Sprint(depth, " ", r.name))
}

// below lists a run's descendants in tree order, each after its depth.
func (m *machinePark) below(parent *realProcess, depth, most int) []string {
	var rows []string
	for _, r := range m.runs {
		if r.parent == parent && depth <= most {
			rows = append(rows, fmt.Sprint(depth, " ", r.name))
			rows = append(rows, m.below(r, depth+1, most)...)
		}
	}
	return rows
}

func TestProcessTreesAgreeWithTheOracle(t *testing.T) {
	questionsPerWorld := configure(t)

	rapid.Check(t, func(rt *rapid.T) {
		tb := property{t, rt}

		// No event shows the start of the first two, and so none gives their command.
		m := &machinePark{now: time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)}
		m.runs = []*realProcess{{name: "boot1", host: "ws1", image: "init", pid: 1}, {name: "boot2", host: "ws2", image: "init", pid: 1}}
		for range rapid.IntRange(15, 45).Draw(rt, "processes") {
			m.step(rt)
		}

		var properties, fields []string
		for name := range strings.FieldsSeq("id host guid pid image cmd pguid ppid pimage newpid newimage") {
			properties = append(properties, fmt.Sprintf(`%q:{"type":"keyword"}`, name))
			fields = append(fields, name+": {type: keyword}")
		}
		x := NewIndexes(tb)
		x.Create("a", 2, strings.Join(properties, ","), m.events...)
		client := x.Client(append(fields, processCatalog)...)

		for range questionsPerWorld / 2 {
			picked := m.runs[rapid.IntRange(2, len(m.runs)-1).Draw(rt, "picked")]
			depth := rapid.SampledFrom([]int{1, 2, 50}).Draw(rt, "depth")
			tree := client.Ask("process_tree", `{"dataset":"ev","start":"2026-03-01","end":"2026-03-25","filters":{"cmd":%q},"depth":%d}`,
				picked.name, depth)

			var got []string
			for i, name := range Column("command", tree) {
				boot := strings.Replace(Column("host", tree)[i], "ws", "boot", 1)
				got = append(got, Column("depth", tree)[i]+" "+strings.Replace(name, "<nil>", boot, 1))
			}
			Equal(tb, "the tree of "+picked.name, got, slices.Concat(picked.above(0, depth), m.below(picked, 1, depth)))
		}
	})
}

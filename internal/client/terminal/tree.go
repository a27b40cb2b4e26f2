package terminal

import (
	"slices"
	"strconv"
	"strings"
)

// indentProcesses draws the branches of a process tree before each image. It leaves any other table as it is.
func indentProcesses(columns []string, rows [][]string) {
	image := slices.Index(columns, "image")
	if image < 0 || columns[0] != "depth" || !slices.Contains(columns, "note") {
		return
	}
	tree := slices.Index(columns, "tree")

	rootDepth := 0
	for i, row := range rows {
		depth, err := strconv.Atoi(row[0])
		if err != nil {
			return
		}
		if i == 0 || (tree >= 0 && row[tree] != rows[i-1][tree]) {
			rootDepth = depth
		}
		if level := depth - rootDepth; level > 0 && level <= i {
			row[image] = strings.Repeat("··", level-1) + "└─" + row[image]
		}
	}
}

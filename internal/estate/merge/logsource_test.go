package merge_test

import "testing"

func TestAnUpgradesLogSourceNamesNoDeletedField(t *testing.T) {
	const fields = "||k: {}|cmd: {}"
	own := parse(t, dataset("||k: {}"))
	own.Upgrade(parse(t, dataset(fields)), parse(t, dataset("logsource: [syslog, {product: x, fields: {A: cmd}}]"+fields)))

	expect(t, own, dataset("||k: {}")+"    logsource: [syslog]\n")
}

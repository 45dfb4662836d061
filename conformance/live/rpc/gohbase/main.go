// A table's life through gohbase. It takes ZooKeeper's address, and checks each answer.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"reflect"
	"time"

	"github.com/tsuna/gohbase"
	"github.com/tsuna/gohbase/filter"
	"github.com/tsuna/gohbase/hrpc"
)

const table = "gohbase"

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func same(found, expected any) {
	if !reflect.DeepEqual(found, expected) {
		panic(fmt.Sprintf("%v is not %v", found, expected))
	}
}

func cell(qualifier, value string) map[string]map[string][]byte {
	return map[string]map[string][]byte{"f": {qualifier: []byte(value)}}
}

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	admin, client := gohbase.NewAdminClient(os.Args[1]), gohbase.NewClient(os.Args[1])
	families := map[string]map[string]string{"f": nil}
	check(admin.CreateTable(hrpc.NewCreateTable(ctx, []byte(table), families, hrpc.SplitKeys([][]byte{[]byte("r5")}))))
	same(len(must(admin.ListTableNames(must(hrpc.NewListTableNames(ctx, hrpc.ListRegex(table)))))), 1)
	same(len(must(admin.ClusterStatus()).LiveServers), 1)

	// Calls that are made at once travel in batches.
	done := make(chan error)
	for n := 0; n < 300; n++ {
		go func(n int) {
			_, err := client.Put(must(hrpc.NewPutStr(ctx, table, fmt.Sprint("r", n), cell("q", fmt.Sprint("v", n)))))
			done <- err
		}(n)
	}
	for n := 0; n < 300; n++ {
		check(<-done)
	}
	get := func(row string) []*hrpc.Cell { return must(client.Get(must(hrpc.NewGetStr(ctx, table, row)))).Cells }
	rows := func(start, stop string, options ...func(hrpc.Call) error) (rows []string) {
		scanner := client.Scan(must(hrpc.NewScanRangeStr(ctx, table, start, stop, options...)))
		for row, err := scanner.Next(); err != io.EOF; row, err = scanner.Next() {
			rows = append(rows, string(must(row, err).Cells[0].Row))
		}
		return rows
	}
	same(string(get("r7")[0].Value), "v7")
	same(len(rows("", "", hrpc.NumberOfRows(7))), 300)
	same(rows("r50", "r48", hrpc.Reversed()), []string{"r50", "r5", "r49"})
	same(rows("", "", hrpc.Filters(filter.NewPrefixFilter([]byte("r99")))), []string{"r99"})

	same(must(client.Increment(must(hrpc.NewIncStrSingle(ctx, table, "count", "f", "n", 5)))), int64(5))
	same(string(must(client.Append(must(hrpc.NewAppStr(ctx, table, "r1", cell("q", "+"))))).Cells[0].Value), "v1+")
	for _, expected := range []bool{true, false} {
		same(must(client.CheckAndPut(must(hrpc.NewPutStr(ctx, table, "r1", cell("q", "new"))), "f", "q", []byte("v1+"))), expected)
	}
	must(client.Delete(must(hrpc.NewDelStr(ctx, table, "r1", nil))))
	same(len(get("r1")), 0)
	_, err := client.Get(must(hrpc.NewGetStr(ctx, "missing", "r")))
	same(err, gohbase.TableNotFound)

	snapshot := must(hrpc.NewSnapshot(ctx, "go", table))
	check(admin.CreateSnapshot(snapshot))
	check(admin.DeleteSnapshot(snapshot))
	check(admin.DisableTable(hrpc.NewDisableTable(ctx, []byte(table))))
	check(admin.DeleteTable(hrpc.NewDeleteTable(ctx, []byte(table))))
	fmt.Println("done")
}

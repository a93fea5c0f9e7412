package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/e2e"
)

func addManifestFlags(cmd *cobra.Command, manifests *e2e.Manifests) {
	cmd.Flags().BoolVar(&manifests.AllowNetwork, "allow-network", false, "let KEDA connect to the servers that the manifests name, in place of stand-ins")
	cmd.Flags().StringVar(&manifests.Load, "load", "", "the `steps` of load at which replicas are counted, or none (default 0,1,10,100,1000,down)")
	cmd.Flags().StringArrayVar(&manifests.KafkaPartitions, "kafka-partitions", nil, "the partitions of every Kafka topic, or of one as `[TOPIC=]NUMBER`. May be repeated (default 100)")
	cmd.Flags().BoolVar(&manifests.IgnoreOwnKEDA, "ignore-own-keda", false, "run KEDA as released, even if the input installs it with other settings")
	addRenderingFlags(cmd, manifests)
}

func addRenderingFlags(cmd *cobra.Command, manifests *e2e.Manifests) {
	cmd.Flags().StringArrayVar(&manifests.Values, "values", nil, "a `file` of values for every chart, as for helm. May be repeated")
	cmd.Flags().StringArrayVar(&manifests.Set, "set", nil, "`key=value` for every chart, as for helm. May be repeated")
	cmd.Flags().BoolVar(&manifests.FetchCharts, "fetch-charts", false, "let helm download remote charts; nothing is fetched without this")
	cmd.Flags().StringArrayVar(&manifests.Variables, "var", nil, "`NAME=VALUE` fills in ${NAME}, as Flux does. May be repeated")
}

func needManifests(_ *cobra.Command, paths []string) error {
	if len(paths) == 0 {
		return errors.New("name the manifests: files, directories, or - for standard input")
	}
	return nil
}

// interruptible lets Ctrl-C end a read of standard input. It reads nothing before it is asked to.
func interruptible(ctx context.Context, reader io.Reader) io.Reader {
	return readerFunc(func(buffer []byte) (int, error) {
		type result struct {
			count int
			err   error
		}
		done := make(chan result, 1)
		go func() {
			count, err := reader.Read(buffer)
			done <- result{count, err}
		}()
		select {
		case r := <-done:
			return r.count, r.err
		case <-ctx.Done():
			return 0, errors.New("interrupted")
		}
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buffer []byte) (int, error) { return f(buffer) }

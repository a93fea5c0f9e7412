title: A ScaledJob's server that is only absent
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}}
        triggers:
          - {type: graphite, metadata: {serverAddress: "http://graphite.invalid", metricName: jobs, query: jobs, queryTime: -1Minutes, threshold: "1"}}
want: created

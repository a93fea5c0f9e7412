title: A server that is only absent
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        triggers:
          - {type: prometheus, metadata: {serverAddress: "http://prometheus.invalid", metricName: jobs, query: sum(jobs), threshold: "10"}}
want: created

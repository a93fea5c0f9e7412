title: An address without a scheme
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        triggers:
          - {type: prometheus, metadata: {serverAddress: "prometheus.invalid:9090", metricName: jobs, query: sum(jobs), threshold: "10"}}
want: created

title: An Event, a line of the log and a request that come, and a warning that does not
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        pollingInterval: 1
        minReplicaCount: 1
        triggers:
          - {type: prometheus, metadata: {serverAddress: "http://prometheus.${STAND_IN}", metricName: jobs, query: sum(jobs), threshold: "1"}}
  - expect: {event: ScaledObjectReady}
  - expect: {log: Creating a new HPA}
  - expect: {request: query=sum(jobs)}
  - expect: {warning: no such warning, absent: true}
want: created

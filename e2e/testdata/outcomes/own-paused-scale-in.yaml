title: An object that may not scale in
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app, annotations: {autoscaling.keda.sh/paused-scale-in: "true"}}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        triggers:
          - {type: cpu, metricType: Utilization, metadata: {value: "60"}}
want: created

title: A unit that Kubernetes does not have
alone: true
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        triggers:
          - {type: memory, metricType: AverageValue, metadata: {value: 512MB}}
want: created

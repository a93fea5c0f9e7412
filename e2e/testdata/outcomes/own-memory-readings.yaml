title: Replicas from the memory that pods use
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
          - {type: memory, metricType: Utilization, metadata: {value: "50"}}
  - readings: {cpu: 900, memory: 150}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 3}}
want: created

title: The scenario ends with its broker down
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 4
        pollingInterval: 1
        triggers:
          - type: kafka
            metadata: {bootstrapServers: "kafka.${STAND_IN}:9092", consumerGroup: app, topic: orders, lagThreshold: "1"}
  - metric: 2
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 2}}
  - metric: fail
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 2}}
want: created

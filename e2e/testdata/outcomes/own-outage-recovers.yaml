title: The broker goes down, and comes back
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
  - metric: fail
  - metric: 3
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 3}}
want: created

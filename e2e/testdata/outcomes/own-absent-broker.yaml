title: A server that KEDA needs before it makes the HPA
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        triggers:
          - {type: kafka, metadata: {bootstrapServers: "kafka.invalid:9092", consumerGroup: orders, topic: orders}}
          - {type: cpu, metricType: Utilization, metadata: {value: "60"}}
want: created

title: A fault behind a trigger whose server is absent
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        triggers:
          - {type: kafka, metadata: {bootstrapServers: "kafka.invalid:9092", consumerGroup: orders, topic: orders}}
          - {type: prometheus, metadata: {metricName: jobs, query: sum(jobs), threshold: "10"}}
want: created

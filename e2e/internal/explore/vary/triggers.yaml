# A sound trigger for each stand-in, and for those that need none. At load 7 each asks for 4 replicas.
# What is under secrets reaches it through a TriggerAuthentication. With job, it is in a ScaledJob too.
- trigger: {type: cpu, metricType: Utilization, metadata: {value: "50"}}
  keda: ">=2.7"
- trigger: {type: memory, metricType: Utilization, metadata: {value: "50"}}
  keda: ">=2.7"
- trigger: {type: cron, metadata: {timezone: UTC, start: "${CRON-1h}", end: "${CRON+1h}", desiredReplicas: "4"}}
- trigger: {type: kubernetes-workload, metadata: {podSelector: app=backend, value: "2"}}
- trigger: {type: prometheus, metadata: {serverAddress: "http://prometheus.${STAND_IN}:9090", metricName: jobs, query: sum(jobs), threshold: "2"}}
  job: true
- trigger: {type: metrics-api, metadata: {url: "http://api.${STAND_IN}/stats", valueLocation: queue.length, targetValue: "2"}}
- trigger: {type: loki, metadata: {serverAddress: "http://loki.${STAND_IN}:3100", query: 'sum(rate({app="shop"}[1m]))', threshold: "2"}}
  keda: ">=2.9"
- trigger: {type: nats-jetstream, metadata: {natsServerMonitoringEndpoint: "nats.${STAND_IN}:8222", account: shop, stream: orders, consumer: app, lagThreshold: "2"}}
  keda: ">=2.8"
- trigger: {type: datadog, metadata: {query: "sum:jobs.waiting{host:app.${STAND_IN}}", queryValue: "2"}}
  secrets: {apiKey: made-up, appKey: made-up}
  keda: ">=2.6"
- trigger: {type: redis, metadata: {address: "redis.${STAND_IN}:6379", listName: jobs, listLength: "2"}}
  job: true
- trigger: {type: redis-streams, metadata: {address: "streams.${STAND_IN}:6379", stream: jobs, consumerGroup: app, pendingEntriesCount: "2"}}
- trigger: {type: redis-sentinel, metadata: {addresses: "sentinel.${STAND_IN}:26379", sentinelMaster: main, listName: jobs, listLength: "2"}}
  keda: ">=2.5"
- trigger: {type: redis-sentinel-streams, metadata: {addresses: "sentinel-streams.${STAND_IN}:26379", sentinelMaster: main, stream: jobs, consumerGroup: app, pendingEntriesCount: "2"}}
  keda: ">=2.5"
- trigger: {type: redis-cluster, metadata: {addresses: "cluster.${STAND_IN}:6379", listName: jobs, listLength: "2"}}
- trigger: {type: redis-cluster-streams, metadata: {addresses: "cluster-streams.${STAND_IN}:6379", stream: jobs, consumerGroup: app, pendingEntriesCount: "2"}}
- trigger: {type: postgresql, metadata: {host: "postgres.${STAND_IN}", port: "5432", userName: app, dbName: shop, sslmode: disable, query: SELECT count(*) FROM jobs, targetQueryValue: "2"}}
  secrets: {password: made-up}
- trigger: {type: mysql, metadata: {host: "mysql.${STAND_IN}", port: "3306", username: app, dbName: shop, query: SELECT count(*) FROM jobs, queryValue: "2"}}
  secrets: {password: made-up}
- trigger: {type: rabbitmq, metadata: {host: "amqp://rabbit.${STAND_IN}:5672/shop", queueName: orders, mode: QueueLength, value: "2"}}
- trigger: {type: rabbitmq, metadata: {host: "http://management.${STAND_IN}:15672/shop", queueName: orders, mode: QueueLength, value: "2"}}
- trigger: {type: kafka, metadata: {bootstrapServers: "kafka.${STAND_IN}:9092", consumerGroup: app, topic: orders, lagThreshold: "2"}}
- trigger: {type: apache-kafka, metadata: {bootstrapServers: "apache-kafka.${STAND_IN}:9092", consumerGroup: app, topic: orders, lagThreshold: "2"}}
  keda: ">=2.12"
- trigger: {type: aws-sqs-queue, metadata: {queueURL: "http://sqs.${STAND_IN}/1/orders", awsEndpoint: "http://sqs.${STAND_IN}", awsRegion: eu-west-1, queueLength: "2"}}
  secrets: {awsAccessKeyID: made-up, awsSecretAccessKey: made-up}
  keda: ">=2.9"
- trigger:
    type: aws-cloudwatch
    metadata:
      {awsEndpoint: "http://cloudwatch.${STAND_IN}", awsRegion: eu-west-1, namespace: Shop, metricName: Waiting,
       dimensionName: Queue, dimensionValue: orders, targetMetricValue: "2", minMetricValue: "0"}
  secrets: {awsAccessKeyID: made-up, awsSecretAccessKey: made-up}
  keda: ">=2.9"
- trigger: {type: azure-queue, metadata: {queueName: orders, queueLength: "2"}}
  secrets: {connection: "DefaultEndpointsProtocol=https;AccountName=shop;AccountKey=bWFkZS11cA==;EndpointSuffix=storage.${STAND_IN}"}
- trigger: {type: azure-servicebus, metadata: {queueName: orders, messageCount: "2"}}
  secrets: {connection: "Endpoint=sb://bus.${STAND_IN}/;SharedAccessKeyName=app;SharedAccessKey=bWFkZS11cA=="}
- trigger: {type: external, metadata: {scalerAddress: "scaler.${STAND_IN}:9090"}}
- trigger: {type: external-push, metadata: {scalerAddress: "push.${STAND_IN}:9090"}}

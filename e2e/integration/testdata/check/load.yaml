# One object for each kind of server, all with a target of 7 and a maximum of 40.
apiVersion: v1
kind: Secret
metadata: {name: servers}
stringData:
  amqp: amqp://app:made-up-1@rabbit.shop.svc:5672/shop
  postgres: postgres://app:made-up-2@postgres.shop.svc:5432/shop?sslmode=require
  mysql: app:made-up-3@tcp(mysql.shop.svc:3306)/shop
  sasl: scram_sha512
  tls: enable
  user: consumer
  password: made-up-4
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: rabbitmq}
spec:
  secretTargetRef:
    - {parameter: host, name: servers, key: amqp}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: postgresql}
spec:
  secretTargetRef:
    - {parameter: connection, name: servers, key: postgres}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: mysql}
spec:
  secretTargetRef:
    - {parameter: connectionString, name: servers, key: mysql}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: kafka}
spec:
  secretTargetRef:
    - {parameter: sasl, name: servers, key: sasl}
    - {parameter: tls, name: servers, key: tls}
    - {parameter: username, name: servers, key: user}
    - {parameter: password, name: servers, key: password}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: aws}
spec:
  secretTargetRef:
    - {parameter: awsAccessKeyID, name: servers, key: user}
    - {parameter: awsSecretAccessKey, name: servers, key: password}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: prometheus}
spec:
  scaleTargetRef: {name: prometheus}
  maxReplicaCount: 40
  triggers:
    - type: prometheus
      metadata: {serverAddress: "https://prometheus.monitoring.svc", metricName: jobs, query: "sum(jobs)", threshold: "7"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: metrics-api}
spec:
  scaleTargetRef: {name: metrics-api}
  maxReplicaCount: 40
  triggers:
    - type: metrics-api
      metadata: {url: "http://api.shop.svc/stats", valueLocation: queue.length, targetValue: "7"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: kafka}
spec:
  scaleTargetRef: {name: kafka}
  maxReplicaCount: 40
  triggers:
    - type: kafka
      authenticationRef: {name: kafka}
      metadata: {bootstrapServers: "kafka.shop.svc:9093", consumerGroup: orders, topic: orders, lagThreshold: "7"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: rabbitmq}
spec:
  scaleTargetRef: {name: rabbitmq}
  maxReplicaCount: 40
  triggers:
    - type: rabbitmq
      authenticationRef: {name: rabbitmq}
      metadata: {queueName: orders, mode: QueueLength, value: "7"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: redis}
spec:
  scaleTargetRef: {name: redis}
  maxReplicaCount: 40
  triggers:
    - type: redis
      metadata: {address: "redis.shop.svc:6379", listName: jobs, listLength: "7"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: postgresql}
spec:
  scaleTargetRef: {name: postgresql}
  maxReplicaCount: 40
  triggers:
    - type: postgresql
      authenticationRef: {name: postgresql}
      metadata: {query: SELECT count(*) FROM jobs, targetQueryValue: "7"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: mysql}
spec:
  scaleTargetRef: {name: mysql}
  maxReplicaCount: 40
  triggers:
    - type: mysql
      authenticationRef: {name: mysql}
      metadata: {query: SELECT count(*) FROM jobs, queryValue: "7"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: sqs}
spec:
  scaleTargetRef: {name: sqs}
  maxReplicaCount: 40
  triggers:
    - type: aws-sqs-queue
      authenticationRef: {name: aws}
      metadata: {queueURL: "https://sqs.shop.svc/1/orders", awsEndpoint: "https://sqs.shop.svc", awsRegion: eu-west-1, queueLength: "7"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: job}
spec:
  jobTargetRef: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}}
  maxReplicaCount: 40
  triggers:
    - type: redis
      metadata: {address: "redis.shop.svc:6379", listName: jobs, listLength: "7"}
---
# These show what else decides the replicas.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: external}
spec:
  scaleTargetRef: {name: external}
  maxReplicaCount: 40
  triggers:
    - type: external
      metadata: {scalerAddress: "scaler.shop.svc:9090"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: fallback}
spec:
  scaleTargetRef: {name: fallback}
  maxReplicaCount: 40
  fallback: {failureThreshold: 2, replicas: 3}
  triggers:
    - type: prometheus
      metricType: AverageValue
      metadata: {serverAddress: "https://prometheus.monitoring.svc", metricName: jobs, query: "sum(jobs)", threshold: "7"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: cpu}
spec:
  scaleTargetRef: {name: cpu}
  maxReplicaCount: 40
  minReplicaCount: 1
  triggers:
    - type: cpu
      metricType: Utilization
      metadata: {value: "50"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: value}
spec:
  scaleTargetRef: {name: value}
  maxReplicaCount: 40
  minReplicaCount: 1
  triggers:
    - type: prometheus
      metricType: Value
      metadata: {serverAddress: "https://prometheus.monitoring.svc", metricName: jobs, query: "sum(jobs)", threshold: "7"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: cron}
spec:
  scaleTargetRef: {name: cron}
  maxReplicaCount: 40
  triggers:
    - type: cron
      metadata: {timezone: Europe/London, start: 0 6 * * *, end: 0 20 * * *, desiredReplicas: "5"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: stays-up}
spec:
  scaleTargetRef: {name: stays-up}
  maxReplicaCount: 40
  minReplicaCount: 1
  advanced: {horizontalPodAutoscalerConfig: {behavior: {scaleDown: {selectPolicy: Disabled}}}}
  triggers:
    - type: prometheus
      metadata: {serverAddress: "https://prometheus.monitoring.svc", metricName: jobs, query: "sum(jobs)", threshold: "7"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: high-threshold}
spec:
  scaleTargetRef: {name: high-threshold}
  maxReplicaCount: 40
  minReplicaCount: 1
  triggers:
    - type: prometheus
      metadata: {serverAddress: "https://prometheus.monitoring.svc", metricName: jobs, query: "sum(jobs)", threshold: "5000"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: bad-query}
spec:
  scaleTargetRef: {name: bad-query}
  maxReplicaCount: 40
  triggers:
    - type: prometheus
      metadata: {serverAddress: "https://prometheus.monitoring.svc", metricName: jobs, query: "sum(jobs", threshold: "7"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: unread}
spec:
  scaleTargetRef: {name: unread}
  maxReplicaCount: 40
  triggers:
    - type: prometheus
      metadata: {serverAddress: "https://prometheus.monitoring.svc", metricName: jobs, query: "sum(jobs)", threshold: "7"}
    - type: graphite
      metadata: {serverAddress: "http://graphite.shop.svc", metricName: jobs, query: jobs, queryTime: -1Minutes, threshold: "7"}
---
# KEDA 2.12 cannot read the YAML that this stand-in serves. The real server may well answer it in JSON.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: misplayed}
spec:
  scaleTargetRef: {name: misplayed}
  triggers:
    - type: metrics-api
      metadata: {url: "http://api.shop.svc/yaml", format: yaml, valueLocation: length, targetValue: "7"}
    - type: graphite
      metadata: {serverAddress: "http://graphite.shop.svc", metricName: jobs, query: jobs, queryTime: -1Minutes, threshold: "7"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: misplayed-and-faulty}
spec:
  scaleTargetRef: {name: misplayed-and-faulty}
  triggers:
    - type: metrics-api
      metadata: {url: "http://api.shop.svc/yaml", format: yaml, valueLocation: length, targetValue: "7"}
    - type: cron
      metadata: {timezone: Europe/Londn, start: 0 6 * * *, end: 0 20 * * *, desiredReplicas: "5"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: workload}
spec:
  scaleTargetRef: {name: workload}
  maxReplicaCount: 40
  triggers:
    - type: kubernetes-workload
      metadata: {podSelector: app=backend, value: "7"}

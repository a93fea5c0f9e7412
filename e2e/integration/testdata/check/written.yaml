apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: unread}
spec:
  scaleTargetRef: {name: unread}
  triggers:
    - type: redis
      metadata: {address: "redis.shop.svc:6379", listName: jobs, batchSize: "5"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: unread-job}
spec:
  jobTargetRef:
    template:
      spec:
        containers: [{name: work, image: work}]
  triggers:
    - type: redis
      name: jobs
      metadata: {address: "redis.shop.svc:6379", listName: jobs, batchSize: "5"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: polling}
spec:
  scaleTargetRef: {name: polling}
  minReplicaCount: 1
  pollingInterval: 10
  triggers:
    - type: cron
      metadata: {timezone: UTC, start: "0 6 * * *", end: "0 20 * * *", desiredReplicas: "2"}
---
# KEDA calls two of these keys unmatched: one is blank, and one is read past its parser.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: sound}
spec:
  scaleTargetRef: {name: sound}
  triggers:
    - type: prometheus
      metadata: {serverAddress: "http://prometheus.shop.svc:9090", query: sum(jobs), threshold: "5", namespace: "", cloud: AzurePublicCloud}

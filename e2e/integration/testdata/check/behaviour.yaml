# These keep their HPA and their outcome from KEDA 2.12 to 2.20.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: same}
spec:
  scaleTargetRef: {name: same}
  triggers: [{type: redis, metadata: {address: "redis.shop.svc:6379", listName: jobs, listLength: "7"}}]
---
# 2.12 does not know fallback.behavior, and goes to the static count.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: fallback}
spec:
  scaleTargetRef: {name: fallback}
  maxReplicaCount: 15
  fallback: {failureThreshold: 1, replicas: 2, behavior: currentReplicas}
  triggers:
    - type: prometheus
      metricType: AverageValue
      metadata: {serverAddress: "http://prometheus.monitoring.svc", query: sum(jobs), threshold: "7"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: job}
spec:
  jobTargetRef: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}}
  triggers: [{type: redis, metadata: {address: "redis.shop.svc:6379", listName: jobs, listLength: "7"}}]

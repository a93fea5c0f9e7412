# traces.jsonl is from the logs of: keda-compat check objects.yaml --k8s 1.30 --keda 2.20.2 --load 10
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: sound}
spec:
  scaleTargetRef: {name: sound}
  triggers:
    - type: redis
      metadata: {address: "redis.cache:6379", listName: orders, listLength: "5"}
    - type: cron
      metadata: {timezone: Europe/Paris, start: "0 8 * * *", end: "0 19 * * *", desiredReplicas: "2"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: no-query}
spec:
  scaleTargetRef: {name: no-query}
  triggers:
    - type: postgresql
      metadata: {connectionFromEnv: POSTGRESQL, targetQueryValue: "1"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: hidden}
spec:
  scaleTargetRef: {name: hidden}
  triggers:
    - type: elasticsearch
      metadata: {addresses: "http://search.data:9200", username: app, password: made-up, index: jobs, searchTemplateName: waiting, valueLocation: hits, targetValue: "5"}
    - type: prometheus
      metadata: {serverAddress: "http://prometheus.monitoring:9090", threshold: "5"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: refused}
spec:
  scaleTargetRef: {name: refused}
  triggers:
    - type: cpu
      metadata: {value: 80}

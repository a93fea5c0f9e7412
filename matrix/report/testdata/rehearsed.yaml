# KEDA's newer parser refuses the capital letter.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: alerts, namespace: shop}
spec:
  scaleTargetRef: {name: alerts}
  triggers:
    - type: prometheus
      metadata: {serverAddress: "http://prometheus.monitoring:9090", query: sum(alerts), threshold: "5", ignoreNullValues: "True"}
---
# This type has no stand-in, and so is not read.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: graphs, namespace: shop}
spec:
  scaleTargetRef: {name: graphs}
  triggers:
    - type: graphite
      metadata: {serverAddress: "http://graphite.monitoring", query: stats.jobs, threshold: "5", queryTime: -1min}

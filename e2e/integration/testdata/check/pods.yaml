# Targets whose pods need more than a plain template.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: ordered}
spec:
  serviceName: ordered
  selector: {matchLabels: {app: ordered}}
  template:
    metadata: {labels: {app: ordered}}
    spec:
      serviceAccountName: absent
      priorityClassName: absent
      containers:
        - {name: main, image: none, resources: {requests: {cpu: 100m}}, volumeMounts: [{name: data, mountPath: /data}]}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: ordered}
spec:
  scaleTargetRef: {kind: StatefulSet, name: ordered}
  minReplicaCount: 1
  triggers: [{type: cpu, metricType: Utilization, metadata: {value: "50"}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: paused}
spec:
  paused: true
  selector: {matchLabels: {app: paused}}
  template:
    metadata: {labels: {app: paused}}
    spec:
      containers: [{name: main, image: none, resources: {requests: {cpu: 100m}}}]
---
# On the way to 100 pods, the tolerance of the prometheus trigger must not stop the HPA short.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: paused}
spec:
  scaleTargetRef: {name: paused}
  minReplicaCount: 1
  maxReplicaCount: 200
  triggers:
    - {type: cpu, metricType: Utilization, metadata: {value: "90"}}
    - {type: prometheus, metadata: {serverAddress: "http://prometheus.example:9090", query: up, threshold: "10"}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: sidecar}
spec:
  selector: {matchLabels: {app: sidecar}}
  template:
    metadata: {labels: {app: sidecar}}
    spec:
      initContainers: [{name: proxy, image: none, restartPolicy: Always}]
      containers: [{name: main, image: none, resources: {requests: {cpu: 100m}}}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: sidecar}
spec:
  scaleTargetRef: {name: sidecar}
  minReplicaCount: 1
  triggers: [{type: cpu, metricType: Utilization, metadata: {value: "50"}}]

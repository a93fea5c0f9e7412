# Objects on their way from KEDA 2.12 to 2.20.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: sound, namespace: shop}
spec:
  scaleTargetRef: {name: sound}
  minReplicaCount: 1
  triggers: [{type: memory, metricType: Utilization, metadata: {value: "70"}}]
---
# It loops below Kubernetes 1.27, until KEDA 2.13.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: looping, namespace: shop}
spec:
  scaleTargetRef: {name: looping}
  minReplicaCount: 1
  triggers:
    - {type: cpu, metricType: Utilization, metadata: {value: "70"}}
    - {type: memory, metricType: Utilization, metadata: {value: "70"}}
---
# It loops too, and from 2.18 it cannot be reconciled.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: worse, namespace: shop}
spec:
  scaleTargetRef: {name: worse}
  minReplicaCount: 1
  triggers:
    - {type: cpu, metadata: {type: Utilization, value: "70"}}
    - {type: memory, metadata: {type: Utilization, value: "70"}}
---
# 2.12 takes any value of this annotation for a pause.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: unpaused, namespace: shop, annotations: {autoscaling.keda.sh/paused: "false"}}
spec:
  scaleTargetRef: {name: unpaused}
  minReplicaCount: 1
  triggers: [{type: memory, metricType: Utilization, metadata: {value: "70"}}]
---
# The schema of 2.20 wants the strategy in lower case.
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: capital, namespace: shop}
spec:
  scalingStrategy: {strategy: Accurate}
  jobTargetRef: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}}
  triggers: [{type: cron, metadata: {timezone: UTC, start: 0 0 1 1 *, end: 1 0 1 1 *, desiredReplicas: "1"}}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: serverless, namespace: shop}
spec:
  scaleTargetRef: {name: serverless}
  triggers: [{type: redis, metadata: {address: "127.0.0.1:6379", listName: jobs}}]

apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: later, namespace: shop}
spec:
  maxReplicaCount: ${MAX}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta2
kind: FlowSchema
metadata: {name: keda}

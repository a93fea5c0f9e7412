apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: broker
spec:
  secretStoreRef: {kind: ClusterSecretStore, name: vault}
  data:
    - secretKey: url
      remoteRef: {key: shop/broker}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: broker
spec:
  secretTargetRef:
    - {parameter: host, name: broker, key: url}

apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: broker
spec:
  secretStoreRef: {kind: ClusterSecretStore, name: vault}
  data:
    - secretKey: url
      remoteRef: {key: shop/broker}

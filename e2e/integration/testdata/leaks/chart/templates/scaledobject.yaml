apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: value-in-path
  namespace: shop
  annotations: {checksum/secret: {{ sha256sum .Values.password | quote }}}
spec:
  scaleTargetRef: {name: value-in-path}
  triggers:
    - type: metrics-api
      metadata: {url: "http://api.shop/v1/{{ .Values.password }}/depth", valueLocation: depth, targetValue: "3"}

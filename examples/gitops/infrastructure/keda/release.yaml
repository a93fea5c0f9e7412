apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: keda
  namespace: keda
spec:
  interval: 1h
  chart:
    spec:
      chart: keda
      sourceRef: {kind: HelmRepository, name: kedacore}
  values:
    http:
      timeout: 10000

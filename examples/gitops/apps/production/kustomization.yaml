namespace: shop
resources:
  - ../base
patches:
  - path: always-on.yaml

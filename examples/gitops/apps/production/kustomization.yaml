namespace: shop
resources:
  - ../base
  - thumbnails.yaml
patches:
  - path: always-on.yaml

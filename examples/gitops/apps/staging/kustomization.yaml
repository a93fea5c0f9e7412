namespace: shop
resources:
  - ../base

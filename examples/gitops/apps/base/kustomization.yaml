resources:
  - orders.yaml
  - scaling.yaml
  - credentials.yaml

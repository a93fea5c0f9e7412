objects:
  shop/orders:
    - {load: 0, replicas: 0}
    - {load: 250, replicas: 10}
    - {load: 500, replicas: 20, within: 2m}
  shop/web:
    - {trigger: requests, load: 1600, replicas: 8}
    - {load: down, replicas: 5}
  shop/reports:
    - {load: cron-open, replicas: 3}

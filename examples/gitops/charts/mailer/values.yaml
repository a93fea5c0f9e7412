maxReplicas: 4

# Made from the chart by scripts/generate.
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: regretless
  labels:
    app.kubernetes.io/name: regretless
    app.kubernetes.io/instance: "regretless"
    app.kubernetes.io/version: "0.3.0"

---
apiVersion: v1
kind: Service
metadata:
  name: regretless
  labels:
    app.kubernetes.io/name: regretless
    app.kubernetes.io/instance: "regretless"
    app.kubernetes.io/version: "0.3.0"
spec:
  type: ClusterIP
  selector:
    app.kubernetes.io/name: regretless
    app.kubernetes.io/instance: "regretless"
  ports:
    - {name: http, port: 8080, targetPort: http}
---
# Health needs no key, so its port stays off the Service that may face outwards.
apiVersion: v1
kind: Service
metadata:
  name: regretless-pods
  labels:
    app.kubernetes.io/name: regretless
    app.kubernetes.io/instance: "regretless"
    app.kubernetes.io/version: "0.3.0"
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: regretless
    app.kubernetes.io/instance: "regretless"
  ports:
    - {name: management, port: 8081, targetPort: management}

---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: regretless
  labels:
    app.kubernetes.io/name: regretless
    app.kubernetes.io/instance: "regretless"
    app.kubernetes.io/version: "0.3.0"
spec:
  serviceName: regretless-pods
  replicas: 1
  # Otherwise a pod that never got ready would block the upgrade that mends it.
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: regretless
      app.kubernetes.io/instance: "regretless"
  template:
    metadata:
      labels:
        app.kubernetes.io/name: regretless
        app.kubernetes.io/instance: "regretless"
        app.kubernetes.io/version: "0.3.0"
    spec:
      serviceAccountName: regretless
      automountServiceAccountToken: false
      # A Service named regretless would otherwise set variables that look like settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      terminationGracePeriodSeconds: 120
      containers:
        - name: regretless
          image: "regretless:0.3.0"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          args:
            - serve
            - "--management.server.port=8081"
            - "--management.server.ssl.enabled=false"
            - "--regretless.data-dir=/data"
            - "--regretless.drain=5s"
            - "--server.address=0.0.0.0"
            - "--server.port=8080"
          env:
            - name: REGRETLESS_AUTH_KEYS_PREDICT
              valueFrom:
                secretKeyRef: {name: regretless-keys, key: predict, optional: true}
            - name: REGRETLESS_AUTH_KEYS_UPDATE
              valueFrom:
                secretKeyRef: {name: regretless-keys, key: update, optional: true}
            - name: REGRETLESS_AUTH_KEYS_FOLLOW
              valueFrom:
                secretKeyRef: {name: regretless-keys, key: follow, optional: true}
            - name: REGRETLESS_AUTH_KEYS_ADMIN
              valueFrom:
                secretKeyRef: {name: regretless-keys, key: admin, optional: true}
            - name: REGRETLESS_AUTH_KEYS_METRICS
              valueFrom:
                secretKeyRef: {name: regretless-keys, key: metrics, optional: true}
          ports:
            - {name: http, containerPort: 8080}
            - {name: management, containerPort: 8081}
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: management}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: management}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: management}
            periodSeconds: 3
            timeoutSeconds: 3
          resources:
            limits:
              memory: 2Gi
            requests:
              cpu: "1"
              ephemeral-storage: 4Gi
              memory: 2Gi
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: data, mountPath: /data}
      volumes:
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 20Gi

openapi: 3.0.3
info:
  title: Regretless
  version: "1"
  description: >-
    Click probabilities from online logistic learners. Any request body may be compressed with gzip, zip, bzip2, xz or
    zstd. A write that ends in a time-out or 503 may have been committed; retry it with the same event ids or Idempotency-Key.
    A follower answers a route that it does not have with 421 and the address of the service.
  license: {name: Apache-2.0, url: "https://www.apache.org/licenses/LICENSE-2.0"}
servers: [{url: /}]
security: [{key: []}, {}]
paths:
  /v1/models:
    get:
      tags: [Models]
      operationId: listModels
      summary: The models, with their summaries
      responses:
        "200": {description: In order of name, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Model"}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}:
    parameters: [{$ref: "#/components/parameters/Model"}]
    put:
      tags: [Models]
      operationId: createModel
      summary: Create a model
      description: 200 if it was created with the same settings before, and 409 if with others.
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Settings"}}}}
      responses:
        "200": {$ref: "#/components/responses/Model"}
        "201": {$ref: "#/components/responses/Model"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      tags: [Models]
      operationId: getModel
      summary: A model's settings and summary
      responses:
        "200": {$ref: "#/components/responses/Model"}
        default: {$ref: "#/components/responses/Problem"}
    patch:
      tags: [Models]
      operationId: changeModel
      summary: Change any setting but learner and features.intercept
      description: >-
        Null puts a key back to its default, and so removes a field's kind. Kinds are merged with those that
        the model has, and crosses, segments and sources are replaced. Features that the model's recent rows could not
        pass get a 409.
      parameters: [{$ref: "#/components/parameters/Force"}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Settings"}, example: {clickWindow: 30m}}}}
      responses:
        "200": {$ref: "#/components/responses/Model"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      tags: [Models]
      operationId: deleteModel
      summary: Delete a model, its log and its snapshots
      responses:
        "204": {description: Deleted}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/predict:
    parameters: [{$ref: "#/components/parameters/Model"}]
    post:
      tags: [Serving]
      operationId: predict
      summary: Score one example, or an auction's candidates
      description: >-
        The files of update are taken too, with its options, and give a prediction for each row. For a table with no
        header, noLabel=true says that it lacks the label's column.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/PredictRequest"}}}}
      responses:
        "200": {description: A probability or a list of them, content: {application/json: {schema: {$ref: "#/components/schemas/PredictAnswer"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/catalogs:
    parameters: [{$ref: "#/components/parameters/Model"}]
    post:
      tags: [Serving]
      operationId: postCatalog
      summary: Send candidates once, to name them in many auctions
      description: >-
        The name is a hash of the body, and so the same at every process. A process keeps a bounded number. One that does not
        know a name answers predict with 409 and the reason unknown-catalog, and the caller posts it again.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/CatalogRequest"}}}}
      responses:
        "200": {description: Its name, content: {application/json: {schema: {$ref: "#/components/schemas/CatalogAnswer"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/update:
    parameters: [{$ref: "#/components/parameters/Model"}]
    post:
      tags: [Serving]
      operationId: update
      summary: Learn from labelled examples
      parameters:
        - {$ref: "#/components/parameters/IdempotencyKey"}
        - {$ref: "#/components/parameters/SkipInvalid"}
        - {name: label, in: query, description: The label's column, schema: {type: string}}
        - {name: id, in: query, description: The column of event ids, schema: {type: string}}
        - {name: clicks, in: query, description: "A column of click counts, in place of a label", schema: {type: string}}
        - {name: impressions, in: query, description: The column that says in how many showings, schema: {type: string}}
        - {name: weight, in: query, description: The column of weights, schema: {type: string}}
        - {name: time, in: query, description: "The column of event times, which is no feature unless it has a kind", schema: {type: string}}
        - {name: ignore, in: query, description: "Fields to leave out, between commas", schema: {type: string}}
        - {name: warnings, in: query, description: "Whether the rows are checked for warnings. By default files are, while that costs little", schema: {type: boolean}}
        - {name: header, in: query, description: Whether a table has a header, schema: {type: boolean}}
        - {name: separator, in: query, description: "A table's separator, or tab", schema: {type: string}}
        - {name: decimal, in: query, description: A table's decimal mark, schema: {type: string}}
        - {name: timeFormat, in: query, description: "day-first, month-first, or a pattern such as dd/MM/yyyy HH:mm", schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/UpdateRequest"}}
          application/x-ndjson: {schema: {type: string}, example: "{\"features\": {\"site\": \"news\"}, \"label\": 1}\n"}
          text/csv: {schema: {type: string}, example: "click,site,hour\n1,news,14\n"}
          text/x-vw: {schema: {type: string}, example: "1 |site news |ad id7\n"}
          text/x-libsvm: {schema: {type: string}, example: "1 3:1 11:0.5\n"}
          application/vnd.apache.parquet: {schema: {type: string, format: binary}}
          application/octet-stream: {schema: {type: string, format: binary}}
      responses:
        "200": {$ref: "#/components/responses/Receipt"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/files:
    parameters: [{$ref: "#/components/parameters/Model"}]
    post:
      tags: [Serving]
      operationId: learnFile
      summary: Check all of a file of any size, and then learn it
      description: >-
        It also takes the query of update. With Accept set to application/x-ndjson the answer has a line for each step, and
        closing the connection stops the work. The same file with the same options is a retry for 15 minutes, unless it has
        another Idempotency-Key.
      parameters:
        - {$ref: "#/components/parameters/IdempotencyKey"}
        - {$ref: "#/components/parameters/SkipInvalid"}
        - {name: dryRun, in: query, description: Only check it, schema: {type: boolean}}
        - {name: name, in: query, description: "Its name, whose ending may tell its format", schema: {type: string}}
      requestBody:
        required: true
        content:
          application/octet-stream: {schema: {type: string, format: binary}}
          text/csv: {schema: {type: string}, example: "click,site,hour\n1,news,14\n"}
      responses:
        "200": {description: What came of it, content: {application/json: {schema: {$ref: "#/components/schemas/FileReport"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/impressions:
    parameters: [{$ref: "#/components/parameters/Model"}]
    post:
      tags: [Serving]
      operationId: reportImpressions
      summary: Report ads that were shown; each is learned when its click window ends
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}, {$ref: "#/components/parameters/SkipInvalid"}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/ImpressionsRequest"}}
          application/x-ndjson: {schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Receipt"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/clicks:
    parameters: [{$ref: "#/components/parameters/Model"}]
    post:
      tags: [Serving]
      operationId: reportClicks
      summary: Report clicks, by their impression's id
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}, {$ref: "#/components/parameters/SkipInvalid"}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/ClicksRequest"}}
          application/x-ndjson: {schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Receipt"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/conversions:
    parameters: [{$ref: "#/components/parameters/Model"}]
    post:
      tags: [Serving]
      operationId: reportConversions
      summary: Report conversions to a model that has a parent. It is the route clicks under another name.
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}, {$ref: "#/components/parameters/SkipInvalid"}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/ClicksRequest"}}
          application/x-ndjson: {schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Receipt"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/explain:
    parameters: [{$ref: "#/components/parameters/Model"}]
    post:
      tags: [Serving]
      operationId: explain
      summary: Each feature's share of the logit
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/ExplainRequest"}}}}
      responses:
        "200": {description: The shares and the bias add up to the logit, content: {application/json: {schema: {$ref: "#/components/schemas/Explanation"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/regret:
    parameters: [{$ref: "#/components/parameters/Model"}]
    get:
      tags: [Models]
      operationId: getRegret
      summary: Regret, solved now
      responses:
        "200": {description: In nats, content: {application/json: {schema: {$ref: "#/components/schemas/Regret"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/checksum:
    parameters: [{$ref: "#/components/parameters/Model"}]
    get:
      tags: [Models]
      operationId: getChecksum
      summary: Checksums of the learner, and of all that replicas share
      responses:
        "200": {description: As of one version, content: {application/json: {schema: {$ref: "#/components/schemas/Checksums"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/traffic:
    parameters: [{$ref: "#/components/parameters/Model"}]
    get:
      tags: [Models]
      operationId: getTraffic
      summary: The requests that this process has answered
      responses:
        "200": {description: Counts since it started, content: {application/json: {schema: {$ref: "#/components/schemas/Traffic"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/weights:
    parameters: [{$ref: "#/components/parameters/Model"}]
    get:
      tags: [Serving]
      operationId: getWeights
      summary: A full copy of the weights or the deltas since a state, for followers
      description: >-
        It needs the role follow. The answer is for the Java client and for serve --follow. If there is nothing new, it
        comes after about a second. A cursor from another deployment gets a 409 until this one has a warm model of the name.
      parameters:
        - {name: since, in: query, description: "A version, or the cursor in an earlier answer. With none, or one that is too old, the answer is a full copy", schema: {type: string}}
      responses:
        "200": {description: A checksummed stream, content: {application/octet-stream: {schema: {type: string, format: binary}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/history:
    parameters: [{$ref: "#/components/parameters/Model"}]
    get:
      tags: [Monitoring]
      operationId: getHistory
      summary: The meters by the minute and the hour, what operators did, and the anomalies
      parameters:
        - {name: from, in: query, description: A time in any form that events take, schema: {type: string}}
        - {name: to, in: query, description: The same, schema: {type: string}}
      responses:
        "200": {description: "Each list is oldest first", content: {application/json: {schema: {$ref: "#/components/schemas/History"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/segments:
    parameters: [{$ref: "#/components/parameters/Model"}]
    get:
      tags: [Monitoring]
      operationId: listSegments
      summary: The values of every field in the setting segments
      responses:
        "200": {description: "In the order of the setting", content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Segment"}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/segments/{field}:
    parameters: [{$ref: "#/components/parameters/Model"}, {name: field, in: path, required: true, example: ad, schema: {type: string}}]
    get:
      tags: [Monitoring]
      operationId: getSegment
      summary: The heaviest values of a field in the setting segments
      responses:
        "200": {description: "The most surprising first", content: {application/json: {schema: {$ref: "#/components/schemas/Segment"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/fields:
    parameters: [{$ref: "#/components/parameters/Model"}]
    get:
      tags: [Monitoring]
      operationId: getFields
      summary: How each field comes in this process's predictions and in learning
      responses:
        "200": {description: "The flagged ones first", content: {application/json: {schema: {$ref: "#/components/schemas/Fields"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/snapshots:
    parameters: [{$ref: "#/components/parameters/Model"}]
    post:
      tags: [Snapshots]
      operationId: takeSnapshot
      summary: Take a snapshot, unless the newest covers everything
      responses:
        "200": {description: The newest snapshot, content: {application/json: {schema: {$ref: "#/components/schemas/Snapshot"}}}}
        default: {$ref: "#/components/responses/Problem"}
    get:
      tags: [Snapshots]
      operationId: listSnapshots
      summary: The kept snapshots
      description: Of those that are taken by hand or as a snapshotBefore, the newest three have a keptUntil by default.
      responses:
        "200": {description: Oldest first, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Snapshot"}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/snapshots/{id}:
    parameters: [{$ref: "#/components/parameters/Model"}, {name: id, in: path, required: true, schema: {type: string}}]
    get:
      tags: [Snapshots]
      operationId: downloadSnapshot
      summary: Download a snapshot
      parameters:
        - name: rows
          in: query
          description: >-
            With false, the features of pending impressions that are in the log are left out. A model that is
            uploaded from such a file drops those impressions.
          schema: {type: boolean, default: true}
      responses:
        "200": {description: The snapshot, content: {application/octet-stream: {schema: {type: string, format: binary}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/state:
    parameters: [{$ref: "#/components/parameters/Model"}]
    put:
      tags: [Snapshots]
      operationId: uploadState
      summary: Create or replace a model from a snapshot
      parameters:
        - name: only
          in: query
          description: >-
            With learner, an existing model takes the snapshot's learner and feature settings, and keeps all else. That is
            the default for a snapshot from replay over a model that exists. Otherwise it is all.
          schema: {type: string, enum: [learner, all]}
        - name: negativeSampleRate
          in: query
          description: The share of non-clicks that the live feed sends. A whole model that replay trained on sampled rows needs it.
          schema: {type: number, format: double}
        - {$ref: "#/components/parameters/Force"}
      requestBody: {required: true, content: {application/octet-stream: {schema: {type: string, format: binary}}}}
      responses:
        "200": {$ref: "#/components/responses/Model"}
        "201": {$ref: "#/components/responses/Model"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/freeze:
    parameters: [{$ref: "#/components/parameters/Model"}]
    post:
      tags: [Recovery]
      operationId: freeze
      summary: Keep serving, and score updates without learning them
      responses:
        "200": {$ref: "#/components/responses/Model"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/unfreeze:
    parameters: [{$ref: "#/components/parameters/Model"}]
    post:
      tags: [Recovery]
      operationId: unfreeze
      summary: Learn again
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Unfreezing"}}}}
      responses:
        "200": {$ref: "#/components/responses/Model"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/feeds/accept:
    parameters: [{$ref: "#/components/parameters/Model"}]
    post:
      tags: [Recovery]
      operationId: acceptFeeds
      summary: Say that a fall in clicks is real, so that learning goes on
      description: Held impressions are learned with the clicks that they have. Sources go on past bad messages and without stalled partitions.
      responses:
        "200": {$ref: "#/components/responses/Model"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/rollback:
    parameters: [{$ref: "#/components/parameters/Model"}]
    post:
      tags: [Recovery]
      operationId: rollback
      summary: Go back to a kept snapshot
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/RollbackRequest"}}}}
      responses:
        "200": {$ref: "#/components/responses/Model"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/undo:
    parameters: [{$ref: "#/components/parameters/Model"}]
    post:
      tags: [Recovery]
      operationId: undo
      summary: Rebuild as if a range of examples and impressions had never come
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/UndoRequest"}}}}
      responses:
        "200": {description: "What went, or would", content: {application/json: {schema: {$ref: "#/components/schemas/Undone"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/challengers:
    parameters: [{$ref: "#/components/parameters/Model"}]
    get:
      tags: [Challengers]
      operationId: listChallengers
      summary: The challengers
      responses:
        "200": {description: In order of name, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Challenger"}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/challengers/{challenger}:
    parameters: [{$ref: "#/components/parameters/Model"}, {$ref: "#/components/parameters/Challenger"}]
    put:
      tags: [Challengers]
      operationId: addChallenger
      summary: "Start a learner that sees the same events, or change its share"
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/ChallengerSettings"}}}}
      responses:
        "200": {$ref: "#/components/responses/Challenger"}
        "201": {$ref: "#/components/responses/Challenger"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      tags: [Challengers]
      operationId: getChallenger
      summary: How a challenger compares
      responses:
        "200": {$ref: "#/components/responses/Challenger"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      tags: [Challengers]
      operationId: removeChallenger
      summary: Remove a challenger
      responses:
        "204": {description: Removed}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models/{model}/challengers/{challenger}/promote:
    parameters: [{$ref: "#/components/parameters/Model"}, {$ref: "#/components/parameters/Challenger"}]
    post:
      tags: [Challengers]
      operationId: promote
      summary: Take a snapshot, and let a challenger serve
      parameters: [{$ref: "#/components/parameters/Force"}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Promotion"}}}}
      responses:
        "200": {$ref: "#/components/responses/Model"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/role:
    get:
      tags: [Operations]
      operationId: getRoles
      summary: The roles of the caller's key
      responses:
        "200": {description: "With no keys set, admin", content: {application/json: {schema: {$ref: "#/components/schemas/Roles"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/format:
    get:
      tags: [Upgrades]
      operationId: getFormat
      summary: The level of the stored format
      responses:
        "200": {$ref: "#/components/responses/Format"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      tags: [Upgrades]
      operationId: raiseFormat
      summary: Raise the level, once every pod supports it
      description: >-
        This cannot be reversed, and pods that do not support the level stop serving. Repeating it changes nothing.
        Until it is raised, undo, rollback, upload and promotion get a 409.
        409 for a level below the current one, and 400 for one above the highest that this pod supports.
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/RaiseFormat"}}}}
      responses:
        "200": {$ref: "#/components/responses/Format"}
        default: {$ref: "#/components/responses/Problem"}
  /v2:
    get:
      tags: [Inference]
      operationId: serverMetadata
      summary: The Open Inference Protocol's server metadata
      responses:
        "200": {description: Metadata, content: {application/json: {schema: {$ref: "#/components/schemas/ServerMetadata"}}}}
        default: {$ref: "#/components/responses/InferenceError"}
  /v2/health/live:
    get:
      tags: [Inference]
      operationId: serverLive
      summary: Whether the server is live
      security: []
      responses:
        "200": {$ref: "#/components/responses/Alive"}
        default: {$ref: "#/components/responses/InferenceError"}
  /v2/health/ready:
    get:
      tags: [Inference]
      operationId: serverReady
      summary: Whether the server is ready
      security: []
      responses:
        "200": {$ref: "#/components/responses/Alive"}
        default: {$ref: "#/components/responses/InferenceError"}
  /v2/models/{model}:
    parameters: [{$ref: "#/components/parameters/Model"}]
    get:
      tags: [Inference]
      operationId: modelMetadata
      summary: A model's metadata; it lists no inputs, since any field may be one
      responses:
        "200": {description: Metadata, content: {application/json: {schema: {$ref: "#/components/schemas/ModelMetadata"}}}}
        default: {$ref: "#/components/responses/InferenceError"}
  /v2/models/{model}/ready:
    parameters: [{$ref: "#/components/parameters/Model"}]
    get:
      tags: [Inference]
      operationId: modelReady
      summary: Whether a model is ready
      responses:
        "200": {$ref: "#/components/responses/Alive"}
        default: {$ref: "#/components/responses/InferenceError"}
  /v2/models/{model}/infer:
    parameters: [{$ref: "#/components/parameters/Model"}]
    post:
      tags: [Inference]
      operationId: infer
      summary: Score rows, given as one tensor a field
      description: Tensors may also be binary, both ways, as the extension binary_tensor_data says.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/InferRequest"}}}}
      responses:
        "200": {description: One tensor of probabilities, content: {application/json: {schema: {$ref: "#/components/schemas/InferAnswer"}}}}
        default: {$ref: "#/components/responses/InferenceError"}
  /v2/models/{model}/versions/{version}:
    parameters: [{$ref: "#/components/parameters/Model"}, {$ref: "#/components/parameters/Version"}]
    get:
      tags: [Inference]
      operationId: modelMetadataAtVersion
      summary: The same, or 404 unless that is the current version
      responses:
        "200": {description: Metadata, content: {application/json: {schema: {$ref: "#/components/schemas/ModelMetadata"}}}}
        default: {$ref: "#/components/responses/InferenceError"}
  /v2/models/{model}/versions/{version}/ready:
    parameters: [{$ref: "#/components/parameters/Model"}, {$ref: "#/components/parameters/Version"}]
    get:
      tags: [Inference]
      operationId: modelReadyAtVersion
      summary: The same, or 404 unless that is the current version
      responses:
        "200": {$ref: "#/components/responses/Alive"}
        default: {$ref: "#/components/responses/InferenceError"}
  /v2/models/{model}/versions/{version}/infer:
    parameters: [{$ref: "#/components/parameters/Model"}, {$ref: "#/components/parameters/Version"}]
    post:
      tags: [Inference]
      operationId: inferAtVersion
      summary: The same, or 404 unless that is the current version
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/InferRequest"}}}}
      responses:
        "200": {description: One tensor of probabilities, content: {application/json: {schema: {$ref: "#/components/schemas/InferAnswer"}}}}
        default: {$ref: "#/components/responses/InferenceError"}
  /actuator/health/liveness:
    get:
      tags: [Operations]
      operationId: liveness
      summary: Whether the process is live
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}
  /actuator/health/readiness:
    get:
      tags: [Operations]
      operationId: readiness
      summary: Whether this pod should have traffic
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}
        "503": {$ref: "#/components/responses/Health"}
  /actuator/prometheus:
    get:
      tags: [Operations]
      operationId: metrics
      summary: The metrics
      description: Where keys are set, any of them will do. One with the role metrics can do nothing else.
      responses:
        "200": {description: Prometheus text, content: {text/plain: {schema: {type: string}}}}
components:
  securitySchemes:
    key: {type: http, scheme: bearer}
  parameters:
    Model: {name: model, in: path, required: true, example: ads, schema: {type: string, pattern: "^[a-z0-9_-]{1,64}$"}}
    Challenger: {name: challenger, in: path, required: true, example: crossed, schema: {type: string, pattern: "^[a-z0-9_-]{1,64}$"}}
    Version: {name: version, in: path, required: true, schema: {type: string}}
    IdempotencyKey: {name: Idempotency-Key, in: header, description: Makes a retry of the whole request safe for 15 minutes, schema: {type: string}}
    SkipInvalid: {name: skipInvalid, in: query, description: Take the good rows and count the bad, schema: {type: boolean}}
    Force: {name: force, in: query, description: Go ahead even if rows that the model takes now would be refused, schema: {type: boolean}}
  responses:
    Model: {description: The model, content: {application/json: {schema: {$ref: "#/components/schemas/Model"}}}}
    Challenger: {description: The challenger, content: {application/json: {schema: {$ref: "#/components/schemas/Challenger"}}}}
    Receipt: {description: The rows are durable and applied, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}
    Format: {description: The levels, content: {application/json: {schema: {$ref: "#/components/schemas/Format"}}}}
    Problem: {description: A refusal or failure, content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}}
    InferenceError: {description: A refusal or failure, content: {application/json: {schema: {$ref: "#/components/schemas/InferenceError"}}}}
    Alive: {description: It is, content: {application/json: {schema: {$ref: "#/components/schemas/Alive"}}}}
    Health: {description: Its state, content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
  schemas:
    Features:
      type: object
      description: >-
        Fields and their values. A value is a string, a number, a boolean, an object, or a list of these; null, NaN
        and "" are absent. An object that has more than numbers gives dotted fields, such as site.domain.
      additionalProperties: true
      example: {site: news, hour: 14, tags: [a, b]}
    Settings:
      type: object
      example: {learner: {type: auto}, features: {fields: {price: scaled}, crosses: [[site, ad]]}, segments: [ad], memory: 64MiB}
      properties:
        learner: {$ref: "#/components/schemas/Learner"}
        features: {$ref: "#/components/schemas/FeatureSettings"}
        segments: {type: array, nullable: true, items: {type: string}, description: Up to eight fields whose values get meters of their own (none)}
        sources: {type: array, nullable: true, items: {$ref: "#/components/schemas/SourceSettings"}, description: Up to eight Kafka topics to learn from (none)}
        negativeSampleRate: {type: number, format: double, description: The share of non-clicks that is sent (1)}
        downsample: {type: number, format: double, description: "The share of impressions without a click that is learned, each with the inverse weight (1)"}
        memory: {type: string, description: The cap on the feature table (256MiB)}
        clickWindow: {type: string, description: How long an impression waits for its click (10m)}
        maxClickWait: {type: string, description: How long past its window an impression may be held for a feed that is behind (6 times clickWindow)}
        horizon: {type: string, description: How long after its impression a click or conversion still counts (30d)}
        parent: {type: string, description: The model whose clicked impressions are this model's impressions (none)}
        priorRate: {type: number, format: double, description: The rate to serve before there is evidence (0.01)}
        regret: {$ref: "#/components/schemas/RegretSettings"}
    Learner:
      type: object
      description: Each type takes only its own keys.
      properties:
        type: {type: string, enum: [auto, ftrl, bayes, ftrl-1d, ons, ftal, aioli, ogd]}
        revision: {type: integer, description: "The lowest that you will take. Every model runs the newest: 3 for auto, and 1 for the others"}
        interactions: {type: boolean, description: Whether auto looks for crosses and factors (true)}
        recency: {type: boolean, description: "Whether auto uses how lately and how often values were seen, while that helps (true)"}
        alpha: &number {type: number, format: double}
        beta: *number
        l1: *number
        l2: *number
        halfLife: *number
        priorVariance: *number
        drift: *number
        radius: *number
        maxNorm: *number
        lambda: *number
        step: {type: string, enum: [practical, theory]}
        projection: {type: string, enum: [lazy, exact]}
        average: {type: boolean}
    FeatureSettings:
      type: object
      properties:
        fields: &kinds
          type: object
          description: "Kinds by field, with * for all others: auto, category, numeric, scaled, list, vector, time or ignore"
          additionalProperties: {type: string}
        crosses: &crosses {type: array, items: {type: array, items: {type: string}}}
        intercept: {type: boolean}
        nulls: {type: array, nullable: true, items: {type: string}, description: "Values that mean absent (\\N, NULL, null, NaN, nan, N/A, #N/A)"}
        listSeparators: {type: string, description: "The characters at which the kind list splits text (|,;)"}
        normalize: {type: boolean, description: Whether text is put in Unicode's form NFC and loses invisible spaces at its ends (true)}
        maxAge: {type: string, nullable: true, description: "A feature that has not been learned for this long is dropped, as in 30d (none)"}
    RegretSettings: {type: object, properties: {window: {type: integer}, radius: *number}}
    Model:
      type: object
      description: >-
        In the list, a model that is loading or has failed has only a name, a status and a reason. On a follower it has
        name, status, version, memoryBytes, stalenessSeconds and the three members that say so.
      required: [name, status]
      properties:
        name: {type: string}
        version: &count {type: integer, format: int64}
        status: {type: string, description: "learning, halted, storage-failing, frozen, split-mismatch, requests-refused, clicks-stopped, clicks-short, clicks-behind, impressions-behind, joins-short, ids-repeated, source- with a source's fault, following, loading or failed"}
        id: {type: string, description: Tells it from any earlier model of the same name}
        follows: {type: string, description: "On a follower, the address that it follows"}
        stalenessSeconds: {type: number, format: double, description: "The time since it was last known to be current. A replica gives it only when it is over 10"}
        problem: {type: string, nullable: true, description: "On a follower, why the last request for weights failed"}
        unknownFields: {type: array, items: {type: string}, description: "On a follower, the fields in recent predictions that the model has never learned"}
        reason: {type: string, nullable: true, description: "What the status means, unless that is learning"}
        settings: {$ref: "#/components/schemas/Settings"}
        examples: *count
        clicks: *count
        logLoss: &figure {type: number, format: double, nullable: true}
        normalizedEntropy: *figure
        auc: *figure
        calibration: *figure
        topCalibration: &top {type: number, format: double, nullable: true, description: "Predicted over observed clicks in the tenth of the examples with the highest probabilities. For a period, that is the highest tenth of the few thousand rows before each example"}
        features: *count
        regret: {$ref: "#/components/schemas/Regret"}
        calibrationBins: {type: array, items: {$ref: "#/components/schemas/CalibrationBin"}}
        labelOrder: {$ref: "#/components/schemas/LabelOrder"}
        interactions: {$ref: "#/components/schemas/Interactions"}
        recent: {$ref: "#/components/schemas/Period"}
        frozen: {type: boolean}
        warm: &warm {type: boolean, description: "False while the model has too little evidence to bid on, which is under 20 learned clicks or non-clicks"}
        memoryBytes: *count
        evictions: *count
        join: {$ref: "#/components/schemas/Join"}
        feeds: {$ref: "#/components/schemas/Feeds"}
        sources: {type: array, items: {$ref: "#/components/schemas/Source"}}
        challengers: {type: array, items: {$ref: "#/components/schemas/Challenger"}}
        arms: {type: array, items: {$ref: "#/components/schemas/Arm"}, description: "Those of the live test, serving first. Empty while no challenger has a share."}
        snapshotBefore: {type: string, description: "After a rollback, an upload, a promotion or an unfreeze that learns, the snapshot to which that can be rolled back"}
        learnedAfterVersion: {type: integer, format: int64, description: "After an unfreeze that learns, the version from which it could"}
    Scores:
      type: object
      description: The meters of some examples. All but examples and clicks are weighted.
      properties: &scores
        examples: *count
        clicks: *count
        predictedClicks: *number
        clickRate: *figure
        predictedRate: *figure
        logLoss: *figure
        normalizedEntropy: *figure
        calibration: *figure
    Period:
      type: object
      nullable: true
      description: The examples and impressions that arrived in a stretch of time. As recent, the last 15 minutes that had any.
      properties: &period
        <<: *scores
        topCalibration: *top
        from: &time {type: string, format: date-time}
        to: *time
        afterVersion: *count
        throughVersion: *count
        withheld: {type: integer, format: int64, description: "Impressions that were dropped, because their clicks were missing"}
        undone: {type: boolean, description: Whether an undo or rollback has since taken any of it out}
    History:
      type: object
      properties:
        minutes: {type: array, items: {$ref: "#/components/schemas/Period"}}
        hours: {type: array, items: {$ref: "#/components/schemas/Period"}}
        actions: {type: array, items: {$ref: "#/components/schemas/Action"}}
        anomalies: {type: array, items: {$ref: "#/components/schemas/Anomaly"}}
    Action:
      type: object
      properties:
        time: *time
        version: *count
        action:
          type: string
          description: >-
            reconfigure, freeze, unfreeze, add-challenger, remove-challenger, promote, accept-feeds, undo, rollback,
            upload or upload-learner
        detail: {type: string}
    Anomaly:
      type: object
      description: A run of minutes that differ from the usual ones before them.
      properties:
        <<: *period
        kind: {type: string, description: "clicks-up, clicks-down, loss-up or clicks-missing"}
        usual: {$ref: "#/components/schemas/Scores"}
        ongoing: {type: boolean}
        accepted: {type: boolean, description: Whether it is a fall that was accepted as real}
        undoneShare: {type: number, format: double, description: The share of its events that the model does not have. From 0.95 it is undone.}
    Segment: {type: object, properties: {field: {type: string}, values: {type: array, items: {$ref: "#/components/schemas/SegmentValue"}}}}
    SegmentValue:
      type: object
      properties:
        <<: *scores
        value: {type: string}
        status: {type: string, description: "ok, clicks-down, clicks-up or miscalibrated"}
        surprise: {type: number, format: double, description: "How unlikely its recent clicks are, in nats"}
        share: {type: number, format: double, description: Its part of the field's traffic}
        since: {type: string, format: date-time, description: "When the recent examples begin, which for a change is when it began"}
        earlierClickRate: *figure
        heldClickShare: {type: number, format: double, nullable: true, description: "While impressions are held, the share of their expected clicks that this value's have had"}
    Fields:
      type: object
      properties:
        askedRows: {type: integer, description: The size of the sample of predictions}
        learnedRows: {type: integer, description: The size of the sample of examples and impressions}
        fields: {type: array, items: {$ref: "#/components/schemas/Field"}}
    Field:
      type: object
      properties:
        name: {type: string}
        kind: {type: string}
        status: {type: string, description: "ok, never-learned, not-learned, not-asked, kind-changed, unknown-values or never-seen"}
        reason: {type: string, nullable: true}
        asked: {$ref: "#/components/schemas/FieldUse"}
        learned: {$ref: "#/components/schemas/FieldUse"}
    FieldUse:
      type: object
      properties:
        share: {type: number, format: double, description: The share of the sampled rows that had it}
        form: {type: string, nullable: true, description: "text, number or linear"}
        unknownShare: {type: number, format: double, nullable: true, description: The share of its values that the learner did not know}
    LabelOrder:
      type: object
      nullable: true
      description: Whether labels come sorted or grouped, which makes the figures misleading.
      properties:
        grouped: {type: boolean, description: Whether the latest labels do}
        share: {type: number, format: double, description: "The share of all clicks that did, or of all non-clicks if that is larger"}
        warning: {type: string, nullable: true, description: "What that means and what to do, while grouped is true or share is 5% or more"}
    Interactions:
      type: object
      nullable: true
      description: What the learner has found by itself, or null if it does not look for interactions.
      properties:
        crosses: {type: array, description: "Those in use, the largest gain first", items: {$ref: "#/components/schemas/FoundCross"}}
        factors: {$ref: "#/components/schemas/Factors"}
        recency: {$ref: "#/components/schemas/Recency"}
    Recency:
      type: object
      properties:
        active: {type: boolean, description: Whether it is part of predictions}
        tracks: {type: array, description: "The fields and pairs of fields in use, the largest gain first", items: {$ref: "#/components/schemas/FoundCross"}}
        histories: {type: integer, format: int64, description: How many values and pairs of values are remembered}
        gain: *number
    FoundCross:
      type: object
      properties:
        fields: {type: array, items: {type: string}}
        foundAt: {type: integer, format: int64, description: The examples that the learner had learned when it adopted the cross}
        gain: &gain {type: number, format: double, description: "The log loss that each recent example would add without the term. A cross gets no credit for what its fields would learn alone"}
    Factors:
      type: object
      properties:
        active: {type: boolean, description: Whether they are part of predictions}
        rank: {type: integer}
        features: {type: integer, format: int64, description: How many features have factors}
        fields: {type: array, items: {type: string}, description: "Those that take part, the most important first"}
        gain: *gain
    CalibrationBin: {type: object, properties: {upTo: *number, examples: *number, clicks: *number, predictedClicks: *number}}
    Regret:
      type: object
      properties:
        constant: *figure
        window: {$ref: "#/components/schemas/WindowRegret"}
        lifetime: {$ref: "#/components/schemas/LifetimeRegret"}
        bound: *figure
    WindowRegret: {type: object, nullable: true, properties: {examples: *count, radius: *number, lower: *number, upper: *number, version: *count}}
    LifetimeRegret: {type: object, nullable: true, properties: {radius: *number, lower: *number, upper: *number}}
    Join:
      type: object
      properties:
        pending: *count
        followed: {type: integer, format: int64, description: Impressions that are kept past their window for late clicks}
        waitingClicks: *count
        joined: *count
        late: *count
        expired: {type: integer, format: int64, description: Clicks that came after the horizon}
        orphans: *count
        withheld: *count
        repeats: {type: integer, format: int64, description: Impressions that were refused because an earlier one had their id}
        repeatedClicks: {type: integer, format: int64, description: Clicks that were refused because their id had had one}
        missedFromParent: {type: integer, format: int64, description: Clicked impressions that the parent dropped before this model took them}
        downsampled: {type: integer, format: int64, description: Impressions without a click that downsample left out}
        lateShare: *figure
        delays: {type: array, items: {$ref: "#/components/schemas/DelayBin"}}
    DelayBin: {type: object, properties: {upToSeconds: {type: integer, format: int64, nullable: true}, clicks: *count}}
    Feeds:
      type: object
      description: The health of the feeds now.
      properties:
        faults:
          type: array
          description: Any of clicks-stopped, clicks-short, clicks-behind, impressions-behind, joins-short, ids-repeated and labels-short, in that order
          items: {type: string}
        clickLagSeconds: {type: number, format: double, description: How much later than impressions clicks are delivered}
        held: {type: integer, format: int64, description: Pending impressions that are past their window}
        missingClicks: {type: integer, format: int64, description: "Clicks that were expected and have not come, while that is a fault"}
        lateShare: {type: number, format: double, description: "The share of clicks that now comes after the window and is corrected for. That of join is over the model's life"}
        correction: {type: number, format: double, description: All clicks over those that come within the window}
        windowFor99PercentSeconds: {type: number, format: double, nullable: true, description: A clickWindow that would catch 99% of clicks}
        unseenDelaySeconds: {type: number, format: double, description: "The last part of the horizon, whose share of the clicks has not been measured yet"}
        futureTimes: {type: integer, format: int64, description: Impressions and clicks whose time was over a minute ahead of the service's clock}
    SourceSettings:
      type: object
      description: The options from label on name the members of flat JSON messages.
      required: [connection, topic]
      properties:
        connection: {type: string, description: A name under regretless.connections in the service's settings}
        topic: {type: string}
        feed: {type: string, description: "examples, impressions, clicks or conversions (examples)"}
        from: {type: string, description: "Where to start the first time: latest, earliest or a time (latest)"}
        label: {type: string}
        clicks: {type: string}
        impressions: {type: string}
        id: {type: string, description: "For impressions and clicks, id by default"}
        weight: {type: string}
        time: {type: string, description: "For impressions and clicks, time by default"}
        probability: {type: string, description: "What was served, for impressions (probability)"}
        value: {type: string, description: "What a conversion was worth (value, in the feed conversions)"}
        arm: {type: string}
        unit: {type: string}
        timeFormat: {type: string}
        bid: {type: string}
        propensity: {type: string}
        ignore: {type: array, items: {type: string}, description: "Fields to drop, in any format"}
    Source:
      type: object
      properties:
        connection: {type: string}
        topic: {type: string}
        feed: {type: string}
        status:
          type: string
          description: "starting, reading, or a fault: unknown-connection, unreachable, missing-topic, denied, stopped, stalled, refused or missing-time"
        reason: {type: string, nullable: true, description: What the fault means}
        lag: {type: integer, format: int64, description: Offsets that are unread}
        lagSeconds: {type: number, format: double, description: How long ago the oldest waiting message happened}
        messages: {type: integer, format: int64, description: "Messages taken, good or bad"}
        skipped: {type: integer, format: int64, description: Bad messages that were passed over}
        withoutTime: {type: integer, format: int64, description: Messages that were given their record's time}
        gaps: {type: integer, format: int64, description: How often unread messages turned out to be gone}
        missed: {type: integer, format: int64, description: The offsets in those gaps}
        lastGapAt: {type: string, format: date-time, nullable: true}
        badMessages: {type: array, items: {type: string}, description: "Where the latest ten were, and what was wrong with each"}
        partitions: {type: array, items: {$ref: "#/components/schemas/SourcePartition"}}
    SourcePartition:
      type: object
      properties:
        partition: {type: integer}
        offset: {type: integer, format: int64, description: That of its next message}
        lag: *count
        stalled: {type: boolean}
    PredictRequest:
      type: object
      example: {features: {site: news, hour: 14}, candidates: [{id: a, features: {ad: shoes}}, {id: b, features: {ad: cars}}], top: 1}
      properties:
        features: {$ref: "#/components/schemas/Features"}
        candidates: {type: array, nullable: true, items: {$ref: "#/components/schemas/Candidate"}}
        catalog: {type: string, description: "The name of a catalog, in place of candidates"}
        ids: {type: array, nullable: true, items: {type: string}, description: "Those of the catalog that take part, if not all"}
        bids: {type: array, nullable: true, items: *number, description: "One for each of ids, or else for each of the catalog, in place of its own"}
        top: {type: integer, minimum: 1, description: "Return only so many, best first"}
        explore: {type: boolean, description: "Order by a Thompson sample. A number from 0 to 100 is taken too, and scales its width. The probabilities stay as they are."}
        unit: {type: string, description: "A user or a request, which the challengers' shares give an arm"}
        challenger: {type: string, description: "The arm to score with, whatever the unit"}
        with: {type: array, nullable: true, items: {type: string}, description: "Up to eight models whose parent is this one, for outcomes"}
        per: {type: string, description: "One of those. A bid is then for its conversion."}
        perValue: {type: boolean, description: A bid is for each unit of that conversion's value}
        time: {type: string, description: "When the auction happens, if not now, in the forms of an event's time. Recency uses it."}
    CatalogRequest:
      type: object
      required: [candidates]
      example: {candidates: [{id: a, features: {ad: shoes}, bid: 1.5}, {id: b, features: {ad: cars}, bid: 4}]}
      properties:
        candidates: {type: array, items: {$ref: "#/components/schemas/Candidate"}, description: Each has an id of its own}
    CatalogAnswer: {type: object, required: [catalog], properties: {catalog: {type: string}}}
    Candidate:
      type: object
      required: [id]
      properties:
        id: {type: string}
        features: {$ref: "#/components/schemas/Features"}
        bid: {type: number, format: double, minimum: 0, description: "With bids, top and explore go by bid times probability. All candidates have one, or none."}
    PredictAnswer:
      type: object
      required: [version]
      properties:
        probability: *number
        outcomes: &outcomes {type: object, description: By the models in with, additionalProperties: {$ref: "#/components/schemas/Outcome"}}
        predictions: {type: array, items: {$ref: "#/components/schemas/Prediction"}}
        arm: {type: string, description: "With unit or challenger: the challenger that scored, or serving"}
        version: *count
        warm: *warm
        warnings: &warnings {type: array, items: {type: string}, description: "About a file's columns and values, if there are any"}
    Prediction:
      type: object
      required: [probability]
      properties:
        id: {type: string}
        probability: *number
        value: {type: number, format: double, description: "The bid times the probability, and times what per and perValue name"}
        outcomes: *outcomes
        propensity: {type: number, format: double, description: "With explore, the first prediction's chance to come first"}
    Outcome:
      type: object
      required: [probability]
      properties:
        probability: {type: number, format: double, description: "That of a conversion, given a click"}
        meanValue: {type: number, format: double, nullable: true, description: Null until the model has learned a value}
        warm: *warm
    Example:
      type: object
      description: It has either a label, or clicks and impressions.
      required: [features]
      properties: &example
        id: {type: string, description: An example with an id that has come before is not learned again}
        features: {$ref: "#/components/schemas/Features"}
        label: {type: integer, description: "1 for a click, and 0 or -1 for none; true and false are taken too"}
        clicks: {type: integer, minimum: 0, description: How many of the impressions were clicked}
        impressions:
          type: integer
          minimum: 0
          maximum: 1000000000
          description: How many showings the row stands for. With 0 it is passed over.
        weight: *number
        probability: &served {type: number, format: double, description: "What this model served for it, which the meters and the last stage of auto then use"}
        value: &worth {type: number, format: double, minimum: 0, maximum: 1.0e+15, description: "What a conversion, or an example with the label 1, was worth"}
        arm: &arm {type: string, description: As predict gave it}
        unit: &unit {type: string, description: As predict was given it}
        bid: &bid {type: number, format: double, minimum: 0, description: What a click earns its arm (1)}
        propensity: &propensity {type: number, format: double, description: "As predict gave it: above 0, and up to 1"}
        time: &eventTime
          type: string
          description: >-
            When it happened: seconds or milliseconds since 1970, or ISO 8601, which is UTC if it has no zone. A JSON
            number is taken too. 400 if it is over 15 hours ahead.
          example: "2026-01-31T12:00:00Z"
    UpdateRequest:
      type: object
      description: One example, or a list of them in events.
      example: {events: [{id: e-17, features: {site: news, ad: shoes}, label: 1}]}
      properties:
        <<: *example
        events: {type: array, nullable: true, items: {$ref: "#/components/schemas/Example"}}
    Impression:
      type: object
      required: [id, features]
      properties: &impression
        id: {type: string}
        features: {$ref: "#/components/schemas/Features"}
        probability: *served
        arm: *arm
        unit: *unit
        bid: *bid
        propensity: *propensity
        weight: *number
        time: *eventTime
    ImpressionsRequest:
      type: object
      description: One impression, or a list of them in events.
      example: {id: i-1, features: {site: news, ad: shoes}, probability: 0.02}
      properties:
        <<: *impression
        events: {type: array, nullable: true, items: {$ref: "#/components/schemas/Impression"}}
    Click: {type: object, required: [id], properties: {id: {type: string}, time: *eventTime, value: *worth}}
    ClicksRequest:
      type: object
      description: One click, or a list of them in events.
      example: {id: i-1}
      properties:
        id: {type: string}
        time: *eventTime
        value: *worth
        events: {type: array, nullable: true, items: {$ref: "#/components/schemas/Click"}}
    Receipt:
      type: object
      required: [accepted, duplicates, version]
      properties:
        accepted: {type: integer}
        duplicates: {type: integer}
        frozen: {type: boolean, description: "Present if the model is frozen, so that the rows are scored and not learned"}
        version: *count
        unlabelled: {type: integer, description: "Rows with nothing to learn: Vowpal Wabbit text with no label, or counts of 0 impressions"}
        warning: {type: string, description: "Present if the model's latest examples, with these, are grouped by label"}
        warnings: *warnings
        skipped: {type: integer}
        errors: {type: array, items: {type: string}, description: Why the first ten skipped rows were}
    FileReport:
      type: object
      properties:
        stage: {type: string, description: "checking, learning, and at the end checked, learned or failed"}
        digest: {type: string, description: A hash of its bytes}
        upload: {type: string, description: "With afterVersion, what undo needs to take it back"}
        afterVersion: *count
        rows: {type: integer, format: int64, description: Those that can be learned}
        unlabelled: *count
        skipped: *count
        errors: {type: array, items: {type: string}}
        warnings: *warnings
        firstRows: {type: array, items: {$ref: "#/components/schemas/ReadRow"}}
        accepted: *count
        duplicates: *count
        frozen: {type: boolean}
    ReadRow:
      type: object
      properties:
        clicks: *count
        impressions: *count
        weight: *number
        time: {type: string, nullable: true}
        features: {type: object, description: "By field, its categories, and its linear numbers as name:number", additionalProperties: {type: array, items: {type: string}}}
    Roles:
      type: object
      required: [roles]
      properties:
        roles: {type: array, items: {type: string}}
        follows: {type: string, description: "On a follower, the address that it follows"}
    ExplainRequest: {type: object, required: [features], example: {features: {site: news}}, properties: {features: {$ref: "#/components/schemas/Features"}}}
    Explanation:
      type: object
      properties:
        probability: *number
        logit: *number
        bias: *number
        contributions: {type: array, items: {$ref: "#/components/schemas/Contribution"}}
    Contribution: {type: object, properties: {field: {type: string}, value: {type: string}, share: *number}}
    Checksums: {type: object, properties: {version: *count, checksum: {type: string}, stateChecksum: {type: string}}}
    Traffic:
      type: object
      properties:
        predictions: *count
        rejected: *count
        predictRequests: *count
        predictLatency: {type: array, items: {$ref: "#/components/schemas/LatencyBucket"}}
        followers: {type: integer, description: "Requests for weights under way, about one for each follower"}
        weightsBytes: *count
        weightsCopies: *count
    LatencyBucket: {type: object, description: Requests that took at most so long, properties: {seconds: *number, requests: *count}}
    Snapshot:
      type: object
      properties:
        id: {type: string}
        version: *count
        createdAt: *time
        keptUntil: {type: string, format: date-time, nullable: true, description: Null if it may be pruned at any time}
    RollbackRequest: {type: object, required: [snapshot], properties: {snapshot: {type: string}}}
    UndoRequest:
      type: object
      description: A range of versions, or of times with both ends included, or a file's upload and afterVersion.
      example: {afterVersion: 0, throughVersion: 1, dryRun: true}
      properties: {afterVersion: *count, throughVersion: *count, from: *time, to: *time, upload: {type: string}, dryRun: {type: boolean}}
    Undone:
      type: object
      properties:
        events: *count
        failedRecords: {type: integer, format: int64, description: "The records of the log that go whole, because the model has halted at the first"}
        afterVersion: &bound {type: integer, format: int64, nullable: true, description: The shortest range of versions that has those events}
        throughVersion: *bound
        recent: {$ref: "#/components/schemas/RecentLoss"}
        predictions: {$ref: "#/components/schemas/PredictionShift"}
        dryRun: {type: boolean}
        snapshotBefore: {type: string, nullable: true, description: "The snapshot to which it can be rolled back, if anything was changed"}
        version: *count
    PredictionShift:
      type: object
      nullable: true
      description: The mean probability for the latest rows, with the range learned and without, and how far each moves.
      properties: {rows: *count, with: *number, without: *number, meanChange: *number, largestChange: *number}
    RecentLoss:
      type: object
      description: The log loss on the latest examples that stay, with the range learned and without.
      properties: {examples: *count, with: *figure, without: *figure}
    RaiseFormat:
      type: object
      example: {}
      properties:
        level: {type: integer, minimum: 1, description: By default the highest that this pod supports}
    Format:
      type: object
      required: [level, supported]
      properties:
        level: {type: integer, description: The level at which the deployment writes}
        supported: {type: integer, description: The highest level that this pod can read}
        modelsBehind: {type: array, items: {type: string}, description: The models that have yet to follow a raise}
    ChallengerSettings:
      type: object
      example: {learner: {type: ftrl}, crosses: [[site, ad]]}
      properties:
        learner: {$ref: "#/components/schemas/Learner"}
        crosses: *crosses
        fields: *kinds
        start: {type: string, enum: [empty, copy], description: "With copy it starts from the serving learner's state, and must have its settings"}
        share: {type: number, format: double, minimum: 0, maximum: 1, description: The share of units that it serves (0). Send it alone to change it.}
    Unfreezing:
      type: object
      example: {learn: true}
      properties:
        learn: {type: boolean, description: Whether what came during the freeze is learned too (false)}
    Promotion:
      type: object
      example: {}
      properties:
        require: {type: string, enum: [better, earns-more], description: "409 unless better is the verdict on its log loss, or on its arm's earnings"}
    Challenger:
      type: object
      properties:
        name: {type: string}
        settings: {$ref: "#/components/schemas/ChallengerSettings"}
        examples: *count
        difference: {$ref: "#/components/schemas/Difference"}
        afterWarmUp: {$ref: "#/components/schemas/LaterDifference"}
        verdict: {type: string, description: "better, worse or undecided"}
        warm: *warm
        refusedRows: {type: integer, format: int64, description: "Rows that its kinds or crosses would have refused. With any, require refuses."}
        interactions: {$ref: "#/components/schemas/Interactions"}
    Arm:
      type: object
      properties:
        name: {type: string}
        share: *number
        impressions: *count
        clicks: *count
        earnings: {type: number, format: double, description: The sum of its clicks' bids}
        difference: {$ref: "#/components/schemas/ArmDifference"}
        verdict: {type: string, nullable: true, description: "better, worse or undecided; null for serving"}
        splitFault: {type: string, nullable: true, description: Why its impressions do not match its share}
    ArmDifference:
      type: object
      nullable: true
      description: Its earnings for each unit less those of serving, with a 95% interval that may be looked at any time.
      properties: {mean: *number, lower: *number, upper: *number}
    Difference:
      type: object
      nullable: true
      description: Its mean log loss less the serving learner's, with a 95% interval that may be looked at any time.
      properties: {mean: *number, lower: *number, upper: *number}
    LaterDifference:
      type: object
      nullable: true
      description: The same on the later examples alone. It is null for the first thousand.
      properties: {examples: *count, mean: *number, lower: *number, upper: *number}
    Problem:
      type: object
      required: [title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        instance: {type: string}
        row: {type: integer, format: int64, description: "The line, event or candidate, counted from 1"}
        field: {type: string}
        reason: {type: string, description: "A word for a refusal that a program is to act on: unknown-catalog"}
    Tensor:
      type: object
      required: [name, shape, datatype]
      properties:
        name: {type: string}
        shape: {type: array, items: {type: integer}}
        datatype: {type: string}
        data: {type: array, items: {}}
    InferRequest:
      type: object
      required: [inputs]
      example: {id: r-1, inputs: [{name: site, shape: [2], datatype: BYTES, data: [news, sport]}]}
      properties: {id: {type: string}, inputs: &tensors {type: array, items: {$ref: "#/components/schemas/Tensor"}}}
    InferAnswer: {type: object, properties: {model_name: {type: string}, model_version: {type: string}, id: {type: string}, outputs: *tensors}}
    ServerMetadata: {type: object, properties: {name: {type: string}, version: {type: string}, extensions: {type: array, items: {type: string}}}}
    ModelMetadata: {type: object, properties: {name: {type: string}, platform: {type: string}, inputs: *tensors, outputs: *tensors}}
    Alive: {type: object, properties: {name: {type: string}, live: {type: boolean}, ready: {type: boolean}}}
    InferenceError: {type: object, required: [error], properties: {error: {type: string}}}
    Health: {type: object, required: [status], properties: {status: {type: string}}}

openapi: 3.1.0
info:
  title: hyperprobe
  description: Finds every reacting combination of reagents in the fewest experiments and rounds, with proof
  license:
    name: MIT OR Apache-2.0
    identifier: MIT OR Apache-2.0
  version: 0.1.0
servers:
- url: .
paths:
  /estimates:
    post:
      tags:
      - reasoning
      summary: Estimate the cost
      description: |-
        For a session with these settings that starts with no answers and runs to its end. It needs `expected_edges`, or
        else `max_edges`, and takes no account of `hints`. Nothing is stored.
      operationId: estimate
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewSession'
        required: true
      responses:
        '200':
          description: The forecast and the bounds
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Estimate'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /healthz:
    get:
      tags:
      - operations
      summary: Check that the server runs
      operationId: get_health
      responses:
        '200':
          description: The process is alive
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
      security:
      - {}
  /imports/items:
    post:
      tags:
      - files
      summary: Read a reagent list
      description: |-
        CSV, TSV, xlsx, FASTA or one name a line, with or without source wells. Nothing is stored. Where the file can be
        read in two ways, the 422 begins with the parameter that chooses.
      operationId: import_items
      parameters:
      - name: sheet
        in: query
        description: The workbook's sheet, if several could hold the list.
        required: false
        schema:
          type: string
      - name: format
        in: query
        description: How to read a text file, where its content leaves that open. With `lines`, each line is one name.
        required: false
        schema:
          type: string
          enum:
          - lines
          - table
          - fasta
      - name: header
        in: query
        description: The line of the headings, or `none`.
        required: false
        schema:
          type: string
      - name: column
        in: query
        description: The column of names, by its heading or its number from 1.
        required: false
        schema:
          type: string
      - name: wells
        in: query
        description: The column of source wells, by its heading or number, or `none`.
        required: false
        schema:
          type: string
      - name: side
        in: query
        description: The column that says which side each item is on.
        required: false
        schema:
          type: string
      - name: traits
        in: query
        description: Whether to read the other columns as traits.
        required: false
        schema:
          type: boolean
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
        required: true
      responses:
        '200':
          description: The list's items
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ImportedItems'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /imports/observations:
    post:
      tags:
      - files
      summary: Read a table of earlier experiments
      description: A row or a column each, with an `answer` and either a 0/1 mark for every item or cells of names. Nothing is stored.
      operationId: import_observations
      parameters:
      - name: session
        in: query
        description: The session whose names the table is read against. Without names, they are told from other text by their looks.
        required: false
        schema:
          type: string
          format: uuid
      - name: sheet
        in: query
        description: The workbook's sheet, if several could hold the table.
        required: false
        schema:
          type: string
      - name: separator
        in: query
        description: What stands between the names in one cell, if it is none of `; | + & , /`.
        required: false
        schema:
          type: string
      - name: ignore
        in: query
        description: Headings to leave out, between commas.
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
        required: true
      responses:
        '200':
          description: The table's experiments
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ImportedObservations'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /imports/observations/with-items:
    post:
      tags:
      - files
      summary: Read earlier experiments for a new session
      description: As `/imports/observations`, against the `items` of a session that does not exist yet.
      operationId: import_observations_with_items
      parameters:
      - name: session
        in: query
        description: The session whose names the table is read against. Without names, they are told from other text by their looks.
        required: false
        schema:
          type: string
          format: uuid
      - name: sheet
        in: query
        description: The workbook's sheet, if several could hold the table.
        required: false
        schema:
          type: string
      - name: separator
        in: query
        description: What stands between the names in one cell, if it is none of `; | + & , /`.
        required: false
        schema:
          type: string
      - name: ignore
        in: query
        description: Headings to leave out, between commas.
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TableWithItems'
        required: true
      responses:
        '200':
          description: The table's experiments
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ImportedObservations'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /imports/plate:
    post:
      tags:
      - files
      summary: Read a plate reader's export
      description: Every plate-shaped grid or list of wells in it, for a preview. Nothing is stored.
      operationId: import_plate
      parameters:
      - name: decimal
        in: query
        description: The decimal mark, where the file leaves it open.
        required: false
        schema:
          type: string
          enum:
          - point
          - comma
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
        required: true
      responses:
        '200':
          description: The file's grids, in order
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ImportedPlate'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /imports/scores:
    post:
      tags:
      - files
      summary: Read predictions
      description: |-
        A table with the names of a set and its score in each row, or a square matrix of pairs, as CSV, TSV or xlsx.
        Nothing is stored. Where the file can be read in two ways, the 422 begins with the parameter that chooses.
      operationId: import_scores
      parameters:
      - name: sheet
        in: query
        description: The workbook's sheet, if it has several.
        required: false
        schema:
          type: string
      - name: column
        in: query
        description: A table's column of scores, by its heading or its number from 1.
        required: false
        schema:
          type: string
      - name: names
        in: query
        description: Its columns of names, separated by commas. By default all that hold text.
        required: false
        schema:
          type: string
      - name: decimal
        in: query
        description: The decimal mark, where `1,234` could be either of two numbers.
        required: false
        schema:
          type: string
          enum:
          - point
          - comma
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
        required: true
      responses:
        '200':
          description: The scores
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ImportedScores'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /me:
    get:
      tags:
      - tokens
      summary: Tell a token what it may do
      operationId: get_own_token
      responses:
        '200':
          description: The token that made this request
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Token'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /metrics:
    get:
      tags:
      - operations
      summary: Read this replica's metrics
      description: They are totals that name no team or session, so a viewer's token is enough for Prometheus.
      operationId: get_metrics
      responses:
        '200':
          description: The metrics, as `application/openmetrics-text`
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /readyz:
    get:
      tags:
      - operations
      summary: Check that the server reaches its database
      operationId: get_readiness
      responses:
        '200':
          description: The database answers
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        '503':
          description: It does not
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
  /sessions:
    get:
      tags:
      - sessions
      summary: List sessions
      description: Summaries, newest first.
      operationId: list_sessions
      parameters:
      - name: search
        in: query
        description: Part of the name, in any letter case.
        required: false
        schema:
          type: string
      - name: status
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Status'
      - name: team
        in: query
        required: false
        schema:
          type: string
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: By default 100.
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
      responses:
        '200':
          description: A page
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SessionPage'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
    post:
      tags:
      - sessions
      summary: Start a session
      description: Answers with the state, which holds the first queries. A setting that the strategy cannot honour is refused.
      operationId: create_session
      parameters:
      - name: view
        in: query
        description: '`summary` leaves the queries out.'
        required: false
        schema:
          type: string
          enum:
          - full
          - summary
      - name: Idempotency-Key
        in: header
        description: Makes a retry safe
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewSession'
        required: true
      responses:
        '201':
          description: The state
          headers:
            Location:
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/State'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/import:
    post:
      tags:
      - files
      summary: Import a whole session
      description: |-
        It gets a new id, and carries on where it was. A conclusion must follow from the answers, and the log gains an
        entry that says who imported it. The body may be eight times the usual limit.
      operationId: import_session
      parameters:
      - name: team
        in: query
        description: The team to own the session. Only the admin may name one.
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SessionArchive'
        required: true
      responses:
        '201':
          description: The new session's state
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/State'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/merge:
    post:
      tags:
      - reasoning
      summary: Merge sessions
      description: |-
        Starts a session that knows what all of these know, and leaves them as they are. Items are matched by name. It
        keeps every ban and the smallest cap, and drops `max_edges`, `budget` and `plate`. Answers that clash show as
        `contradictions`. Different `error_rates` are a 409.
      operationId: merge_sessions
      parameters:
      - name: view
        in: query
        description: '`summary` leaves the queries out.'
        required: false
        schema:
          type: string
          enum:
          - full
          - summary
      - name: Idempotency-Key
        in: header
        description: Makes a retry safe
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Merger'
        required: true
      responses:
        '201':
          description: The state
          headers:
            Location:
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/State'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}:
    get:
      tags:
      - sessions
      summary: Read a session
      description: The state and the settings.
      operationId: get_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: view
        in: query
        description: '`summary` leaves the queries out.'
        required: false
        schema:
          type: string
          enum:
          - full
          - summary
      - name: If-None-Match
        in: header
        required: false
        schema:
          type: string
      responses:
        '200':
          description: The session
          headers:
            ETag:
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SessionDetail'
        '304':
          description: It still has that ETag
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
    delete:
      tags:
      - sessions
      summary: Delete a session
      description: Removes it with its log, for good. It must be complete or cancelled.
      operationId: delete_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      responses:
        '204':
          description: It is gone
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
    patch:
      tags:
      - sessions
      summary: Change settings
      description: |-
        Any but `items`, `seed`, `observations` and `team`. Every answer is kept, and an open query that a new limit rules
        out is withdrawn. `forbid` and `allow` change the list of forbidden mixtures, which is never replaced whole.
        `plate` changes only the fields that it names.
      operationId: change_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: view
        in: query
        description: '`summary` leaves the queries out.'
        required: false
        schema:
          type: string
          enum:
          - full
          - summary
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Patch'
        required: true
      responses:
        '200':
          description: The new state
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/State'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/answer:
    post:
      tags:
      - sessions
      summary: Answer queries
      description: |-
        A 200 means that the answers are on disk. The same answer again changes nothing, and a different one is a 409. A
        yes or no replaces "failed", and is taken even for a query that was withdrawn. A round may be answered in parts,
        and the next is planned when it is all in. `{}` only polls.
      operationId: answer_queries
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: view
        in: query
        description: '`summary` leaves the queries out.'
        required: false
        schema:
          type: string
          enum:
          - full
          - summary
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Answers'
        required: true
      responses:
        '200':
          description: The new state
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/State'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/borders:
    get:
      tags:
      - reasoning
      summary: Read the borders
      description: The answers in their shortest form. With `error_rates`, only the pools whose answer is settled count.
      operationId: get_borders
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: limit
        in: query
        description: The most sets in each list. By default 1,000, and fewer past 10,000 items.
        required: false
        schema:
          type: integer
          maximum: 10000
          minimum: 1
      responses:
        '200':
          description: The borders, smaller sets first
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Borders'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/cancel:
    post:
      tags:
      - sessions
      summary: Cancel a session
      description: Stops it for good and keeps what it found. Answers that come later are still taken.
      operationId: cancel_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: view
        in: query
        description: '`summary` leaves the queries out.'
        required: false
        schema:
          type: string
          enum:
          - full
          - summary
      responses:
        '200':
          description: The new state
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/State'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/claims:
    post:
      tags:
      - sessions
      summary: Claim queries for a station
      description: |-
        No other station gets them until the lease runs out. Asking again returns the same ones and renews the lease.
        When none is free, an extra round is planned around the pending ones. `running` with no queries means that nothing
        is worth asking until other stations have answered.
      operationId: claim_queries
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Claim'
        required: true
      responses:
        '200':
          description: The state, with only this station's queries
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/State'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/curve:
    get:
      tags:
      - history
      summary: Read edges found against experiments spent
      operationId: get_curve
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      responses:
        '200':
          description: The series
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Curve'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/drawing:
    get:
      tags:
      - sessions
      summary: Read the drawing
      description: |-
        The marks and names of the picture that `/hypergraph?format=svg` paints, for a page that paints its own. It has
        the 3,000 smallest edges at most.
      operationId: get_drawing
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: view
        in: query
        description: By default a network, unless the result is dense. One that is too large to lay out is always a matrix.
        required: false
        schema:
          type: string
          enum:
          - network
          - matrix
      - name: width
        in: query
        description: The pixels to fit into, by default 880. The drawing runs over rather than cut a name.
        required: false
        schema:
          type: integer
          format: int32
          maximum: 10000
          minimum: 100
      - name: height
        in: query
        description: By default 480.
        required: false
        schema:
          type: integer
          format: int32
          maximum: 10000
          minimum: 100
      responses:
        '200':
          description: The layout
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Drawing'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/events:
    get:
      tags:
      - sessions
      summary: Follow a session
      description: |-
        Sends the session's summary, as `GET /sessions` lists it, at once and then at each change. Each event is whole, so
        a slow reader skips to the newest. Its `id` is the session's `version`. The stream ends with an event named
        `deleted` if the session is deleted, and without one if the token is revoked or the server stops.
      operationId: stream_events
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: Last-Event-ID
        in: header
        description: Skips the first event if it would have this id
        required: false
        schema:
          type: string
      responses:
        '200':
          description: The stream
          content:
            text/event-stream:
              schema:
                type: string
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/export:
    get:
      tags:
      - files
      summary: Export a whole session
      operationId: export_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      responses:
        '200':
          description: A file for POST /sessions/import
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SessionArchive'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/hypergraph:
    get:
      tags:
      - sessions
      summary: Read the result
      description: |-
        At any time. Each edge comes with the queries that prove it. Until the session is complete, the result also has
        suspects, the share of each size that is cleared, and an estimate of what remains.
      operationId: get_hypergraph
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: format
        in: query
        description: Exports the confirmed edges in place of the JSON.
        required: false
        schema:
          type: string
          enum:
          - hif
          - csv
          - dot
          - svg
          - dnf
      - name: outlook
        in: query
        description: With `false`, leaves out `suspects`, `cleared` and `remaining`, which can take as long as a plan.
        required: false
        schema:
          type: boolean
      - name: view
        in: query
        description: For `svg`, as for `/drawing`.
        required: false
        schema:
          type: string
          enum:
          - network
          - matrix
      - name: width
        in: query
        description: For `svg`, as for `/drawing`.
        required: false
        schema:
          type: integer
          format: int32
          maximum: 10000
          minimum: 100
      - name: height
        in: query
        description: For `svg`, as for `/drawing`.
        required: false
        schema:
          type: integer
          format: int32
          maximum: 10000
          minimum: 100
      responses:
        '200':
          description: The result
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JsonResult'
            text/csv:
              schema:
                type: string
            text/vnd.graphviz:
              schema:
                type: string
            image/svg+xml:
              schema:
                type: string
            text/plain:
              schema:
                type: string
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/items:
    get:
      tags:
      - sessions
      summary: List the items
      description: Each with the source well that it is now drawn from.
      operationId: list_items
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      responses:
        '200':
          description: The items, in order
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Reagents'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/log:
    get:
      tags:
      - history
      summary: Read the log
      description: |-
        Which token did what, when and why. Entries are only ever added, so a corrected answer is still there. A
        correction or a change of settings comes with what it `replaced`.
      operationId: read_log
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: after
        in: query
        description: The `next` of the page before, which is the number of its last element.
        required: false
        schema:
          type: integer
          minimum: 0
      - name: limit
        in: query
        description: By default 1000.
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
      - name: order
        in: query
        description: Which come first. By default the oldest.
        required: false
        schema:
          type: string
          enum:
          - oldest
          - newest
      responses:
        '200':
          description: A page
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LogPage'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/observations:
    post:
      tags:
      - sessions
      summary: Add observations
      description: Experiments that nobody asked for. Each gets a query id, so that a proof can cite it.
      operationId: add_observations
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: view
        in: query
        description: '`summary` leaves the queries out.'
        required: false
        schema:
          type: string
          enum:
          - full
          - summary
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewObservations'
        required: true
      responses:
        '200':
          description: The new state
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/State'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/patterns:
    post:
      tags:
      - reasoning
      summary: Find patterns
      description: |-
        Counts the answers as they are, so it also works on noisy or contradictory data. A pattern is a suspect, and
        proves nothing.
      operationId: find_patterns
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatternSearch'
        required: true
      responses:
        '200':
          description: The patterns
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Patterns'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/predictions:
    post:
      tags:
      - reasoning
      summary: Predict pools
      description: |-
        Yes for a pool that holds a yes-pool, and no for one inside a no-pool. Nothing is guessed: even in a complete
        session, an untested pool can hold an edge larger than `max_edge_size`.
      operationId: predict
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Untested'
        required: true
      responses:
        '200':
          description: The predictions
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Predictions'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/preview:
    post:
      tags:
      - sessions
      summary: Preview a change of settings
      description: Checks the body as `PATCH` does, and changes nothing.
      operationId: preview_change
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Patch'
        required: true
      responses:
        '200':
          description: What the change would do
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preview'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/queries:
    get:
      tags:
      - history
      summary: List queries
      description: Every query and observation, each with its answer, or those that match every filter.
      operationId: list_queries
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: after
        in: query
        description: The `next` of the page before, which is the number of its last element.
        required: false
        schema:
          type: integer
          minimum: 0
      - name: limit
        in: query
        description: By default 1000. A page of very large pools may be shorter.
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
      - name: order
        in: query
        description: Which come first. By default the oldest.
        required: false
        schema:
          type: string
          enum:
          - oldest
          - newest
      - name: item
        in: query
        description: Only the pools that hold the item of this name.
        required: false
        schema:
          type: string
      - name: well
        in: query
        required: false
        schema:
          type: string
          description: From A1 to AF48.
          examples:
          - A1
      - name: round
        in: query
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: answer
        in: query
        required: false
        schema:
          type: string
          enum:
          - yes
          - no
          - failed
          - none
      - name: unexplained
        in: query
        description: Only those that answered yes and hold no confirmed edge.
        required: false
        schema:
          type: boolean
      responses:
        '200':
          description: A page
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/QueryPage'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/queries/{query}:
    get:
      tags:
      - history
      summary: Read a query
      operationId: get_query
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: query
        in: path
        required: true
        schema:
          type: integer
          format: int32
          minimum: 0
      responses:
        '200':
          description: The query and its answer
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/QueryRecord'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/queries/{query}/answer:
    put:
      tags:
      - sessions
      summary: Correct an answer
      description: The old one stays in the log, and a complete session reopens if it must.
      operationId: correct_answer
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: query
        in: path
        required: true
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: view
        in: query
        description: '`summary` leaves the queries out.'
        required: false
        schema:
          type: string
          enum:
          - full
          - summary
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Correction'
        required: true
      responses:
        '200':
          description: The new state
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/State'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/rounds:
    get:
      tags:
      - history
      summary: List rounds
      operationId: list_rounds
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: after
        in: query
        description: The `next` of the page before, which is the number of its last element.
        required: false
        schema:
          type: integer
          minimum: 0
      - name: limit
        in: query
        description: By default 1000.
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
      - name: order
        in: query
        description: Which come first. By default the oldest.
        required: false
        schema:
          type: string
          enum:
          - oldest
          - newest
      responses:
        '200':
          description: A page
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoundPage'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/rounds/{round}:
    get:
      tags:
      - history
      summary: Read a round
      operationId: get_round
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: round
        in: path
        required: true
        schema:
          type: integer
          format: int32
          minimum: 0
      responses:
        '200':
          description: The round
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoundDetail'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/rounds/{round}/results:
    post:
      tags:
      - files
      summary: Upload a round's results
      description: |-
        The body is a reader export, a list of wells or a filled-in worklist. An unknown word is recorded as "failed", and
        a blank leaves its query unanswered. A failed check refuses the file, with a 409 if it seems to belong elsewhere,
        and the problem then has the report as `upload`. If only a control fails, the raw values are logged all the same.
      operationId: upload_results
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: round
        in: path
        required: true
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: threshold
        in: query
        description: |-
          The value that parts yes from no, or `auto` for the suggested one, which is what a dry run takes by default.
          Needed for any number but 0 and 1.
        required: false
        schema:
          oneOf:
          - type: number
            format: double
          - type: string
            enum:
            - auto
      - name: yes
        in: query
        description: The side of the threshold on which a value is a yes. With `auto`, controls or a scale of cycles can tell.
        required: false
        schema:
          type: string
          description: The side of the threshold on which a value is a yes.
          enum:
          - above
          - below
      - name: margin
        in: query
        description: A no that is nearer than this to the threshold is tested again. By default it follows from the negatives.
        required: false
        schema:
          type: number
          format: double
          minimum: 0
      - name: grid
        in: query
        description: Which grid to read, by label or by number from 1, if the file has several. `1,2` takes two as replicates.
        required: false
        schema:
          type: string
      - name: decimal
        in: query
        description: The decimal mark, where the file leaves it open.
        required: false
        schema:
          type: string
          enum:
          - point
          - comma
      - name: leave_out
        in: query
        description: Wells or query ids, between commas, to record as failed whatever they read.
        required: false
        schema:
          type: string
      - name: filename
        in: query
        description: The file's name, which may hold a plate's label.
        required: false
        schema:
          type: string
      - name: dry_run
        in: query
        description: Shows what would be recorded, and records nothing.
        required: false
        schema:
          type: boolean
      - name: replace
        in: query
        description: Corrects the answers that differ. For operators; needs `reason`.
        required: false
        schema:
          type: boolean
      - name: override
        in: query
        description: Checks to override, between commas. For operators; needs `reason`.
        required: false
        schema:
          type: string
      - name: force
        in: query
        description: Overrides every check.
        required: false
        schema:
          type: boolean
      - name: reason
        in: query
        description: Why, for the log.
        required: false
        schema:
          type: string
          maxLength: 2000
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
        required: true
      responses:
        '200':
          description: The new state
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StateAfterUpload'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/rounds/{round}/results/undo:
    post:
      tags:
      - files
      summary: Undo a round's last upload
      description: |-
        Its queries get back the answers that they had before, or wait again; one that was corrected since stays as it is.
        Unanswered rounds that were planned since are withdrawn. The file can then go to another round.
      operationId: undo_upload
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: round
        in: path
        required: true
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: view
        in: query
        description: '`summary` leaves the queries out.'
        required: false
        schema:
          type: string
          enum:
          - full
          - summary
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Undo'
        required: true
      responses:
        '200':
          description: The new state
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/State'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/rounds/{round}/withdraw:
    post:
      tags:
      - sessions
      summary: Withdraw a round
      description: Gives up its unanswered queries, and plans again. An answer that comes later is still taken.
      operationId: withdraw_round
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: round
        in: path
        required: true
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: view
        in: query
        description: '`summary` leaves the queries out.'
        required: false
        schema:
          type: string
          enum:
          - full
          - summary
      requestBody:
        content:
          application/json:
            schema:
              oneOf:
              - $ref: '#/components/schemas/Withdrawal'
              - type: 'null'
      responses:
        '200':
          description: The new state
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/State'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sessions/{id}/rounds/{round}/worklist:
    get:
      tags:
      - files
      summary: Download a round's worklist
      description: |-
        It has the round's queries, but for withdrawn ones, and its control wells. Source wells and volumes are those of
        the session's settings as they are now.
      operationId: get_worklist
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: round
        in: path
        required: true
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: format
        in: query
        description: By default `csv`.
        required: false
        schema:
          type: string
          enum:
          - csv
          - xlsx
          - html
          - echo
          - tecan
          - opentrons
      - name: by
        in: query
        description: How the bench sheet is listed. By default by reagent on a plate, and otherwise by query.
        required: false
        schema:
          type: string
          description: How a bench sheet is listed.
          enum:
          - reagent
          - well
      - name: source_type
        in: query
        description: The type of the source plates, as the robot's software names it.
        required: false
        schema:
          type: string
      - name: destination_type
        in: query
        description: The type of the destination plate, as the robot's software names it.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: The worklist, named after the destination plate
          content:
            text/csv:
              schema:
                type: string
                format: binary
            text/html:
              schema:
                type: string
                format: binary
            text/plain:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /sign-in:
    post:
      tags:
      - tokens
      summary: Trade a sign-in link for a token
      description: |-
        Send the code from the link that the server prints on a terminal as the bearer token. It works once, within an
        hour, and gives an operator's token for the team `default` that lasts 30 days.
      operationId: sign_in
      responses:
        '201':
          description: The token, with its secret
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IssuedToken'
        '401':
          description: The code is unknown, used or expired
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /sign-out:
    post:
      tags:
      - tokens
      summary: Sign out
      description: Revokes the token if it came from a sign-in link. Any other stays valid.
      operationId: sign_out
      responses:
        '204':
          description: Done
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /tokens:
    get:
      tags:
      - tokens
      summary: List the tokens
      description: For the admin only. Newest first, without their secrets.
      operationId: list_tokens
      responses:
        '200':
          description: Every token but the admin's
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TokenList'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
    post:
      tags:
      - tokens
      summary: Make a token
      description: For the admin only.
      operationId: create_token
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewToken'
        required: true
      responses:
        '201':
          description: The token, with its secret
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IssuedToken'
        '400':
          $ref: '#/components/responses/NotJson'
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
  /tokens/{id}:
    delete:
      tags:
      - tokens
      summary: Revoke a token
      description: For the admin only. It holds at once, on every replica.
      operationId: revoke_token
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      responses:
        '204':
          description: The token is gone
        '401':
          $ref: '#/components/responses/Unauthenticated'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '422':
          $ref: '#/components/responses/Invalid'
        '429':
          $ref: '#/components/responses/OverLimit'
        '503':
          $ref: '#/components/responses/Unavailable'
components:
  schemas:
    AllSettings:
      allOf:
      - $ref: '#/components/schemas/Settings'
      - type: object
        required:
        - items
        - seed
        properties:
          items:
            type: array
            items:
              type: string
          seed:
            type: integer
            format: int64
            minimum: 0
    Anchor:
      type: string
      enum:
      - middle
      - end
      - upright
    Answer:
      oneOf:
      - type: boolean
      - type: string
        enum:
        - yes
        - no
        - failed
      description: Whether the pool reacted. "failed" means no result, and proves nothing.
    Answers:
      type: object
      description: One answer, a list of them, or nothing.
      properties:
        query_id:
          oneOf:
          - $ref: '#/components/schemas/u32'
          - type: 'null'
        answer:
          oneOf:
          - $ref: '#/components/schemas/Answer'
          - type: 'null'
        reading:
          type:
          - number
          - 'null'
          format: double
          description: The number that was measured, which is kept with the answer.
        answers:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/QueryAnswer'
      additionalProperties: false
      examples:
      - answer: true
        query_id: 1
    Assumption:
      type: string
      enum:
      - monotone
      - no_errors
      - error_rates
      - max_edges
    Author:
      type: object
      description: The token behind an entry.
      required:
      - id
      - name
      properties:
        id:
          type: string
          format: uuid
        name:
          type: string
      additionalProperties: false
    Basis:
      type: string
      description: Why a session is complete.
      enum:
      - no_open_set
      - max_edges
    BlockReason:
      type: string
      enum:
      - budget
      - contradiction
      - not_monotone
      - failed_pools
      - strategy
    Blocked:
      type: object
      required:
      - reason
      - detail
      - untestable
      properties:
        reason:
          $ref: '#/components/schemas/BlockReason'
        detail:
          type: string
          description: What happened, and what to do about it.
        untestable:
          type: array
          items:
            $ref: '#/components/schemas/Pool'
          description: The open sets whose pools keep failing.
    Borders:
      type: object
      required:
      - minimal_yes
      - maximal_no
      - open
      - cut
      properties:
        minimal_yes:
          type: array
          items:
            $ref: '#/components/schemas/Pool'
          description: The yes-pools that hold no other. Every pool around one reacts.
        maximal_no:
          type: array
          items:
            $ref: '#/components/schemas/Pool'
          description: The no-pools that lie in no other. No pool inside one reacts.
        open:
          type: array
          items:
            $ref: '#/components/schemas/Pool'
          description: The minimal open sets of at most `max_edge_size` items.
        cut:
          $ref: '#/components/schemas/Cuts'
    Budget:
      type: object
      description: What a session may spend in all. Observations and withdrawn queries are free.
      properties:
        experiments:
          type:
          - integer
          - 'null'
          minimum: 1
        rounds:
          type:
          - integer
          - 'null'
          minimum: 1
      additionalProperties: false
    ChangedAnswer:
      type: object
      description: A yes or no that the file would replace.
      required:
      - query_id
      - well
      - from
      - to
      properties:
        query_id:
          $ref: '#/components/schemas/u32'
        well:
          oneOf:
          - $ref: '#/components/schemas/Well'
          - type: 'null'
        from:
          $ref: '#/components/schemas/Answer'
        to:
          $ref: '#/components/schemas/Answer'
    CheckVerdict:
      type: object
      required:
      - check
      - passed
      - overridden
      - detail
      properties:
        check:
          $ref: '#/components/schemas/UploadCheck'
        passed:
          type: boolean
        overridden:
          type: boolean
          description: It failed, and `override` or `force` names it.
        detail:
          type:
          - string
          - 'null'
          description: What it found wrong.
    Citations:
      type: object
      required:
      - yes
      - no
      properties:
        yes:
          $ref: '#/components/schemas/u32'
          description: The query that tested the edge on its own.
        no:
          type: array
          items:
            $ref: '#/components/schemas/u32'
          description: Queries that answered no, and between them hold each subset with one item less.
    Claim:
      type: object
      description: A station's request for work.
      required:
      - station
      properties:
        station:
          type: string
          description: Any name that no other station uses.
          examples:
          - robot-1
          maxLength: 200
          minLength: 1
        count:
          type:
          - integer
          - 'null'
          description: The most queries to take. By default 1.
          maximum: 1536
          minimum: 1
        lease_seconds:
          type:
          - integer
          - 'null'
          format: int32
          description: How long no other station gets them. By default an hour.
          maximum: 2592000
          minimum: 1
      additionalProperties: false
    Cleared:
      type: object
      required:
      - size
      - share
      - exact
      properties:
        size:
          type: integer
          minimum: 0
        share:
          type: number
          format: double
          description: The share of the sets of this size that are no longer open.
        exact:
          type: boolean
          description: Whether every set was counted. Otherwise the share is from a sample.
    ConfirmedEdge:
      type: object
      required:
      - items
      - evidence
      - checked
      properties:
        items:
          $ref: '#/components/schemas/Pool'
        evidence:
          $ref: '#/components/schemas/Citations'
        reading:
          type: number
          format: double
          description: What the edge's own test measured, to rank it by.
        raw:
          type: string
          description: The same as the reader's file has it, such as `OVRFLW`.
        checked:
          type: boolean
          description: Whether it has had all the second looks that a complete result needs.
        probability:
          type: number
          format: double
          description: Unless the answers are exact, the chance that this is an edge.
    Contradiction:
      type: object
      description: Query `yes` reacted, and query `no`, whose pool holds all of it, did not.
      required:
      - yes
      - no
      properties:
        yes:
          $ref: '#/components/schemas/u32'
        no:
          $ref: '#/components/schemas/u32'
    Correction:
      type: object
      required:
      - answer
      properties:
        answer:
          $ref: '#/components/schemas/Answer'
        reason:
          type:
          - string
          - 'null'
          description: Why, for the log.
          maxLength: 2000
      additionalProperties: false
    Cost:
      type: object
      required:
      - experiments
      - rounds
      properties:
        experiments:
          $ref: '#/components/schemas/Count'
        rounds:
          $ref: '#/components/schemas/Count'
    Count:
      type:
      - number
      - 'null'
      format: double
      description: A whole number, rounded up. Null if it is too large for a floating-point number.
    Curve:
      type: object
      description: Edges found against experiments spent.
      required:
      - answers
      - confirmed_after
      properties:
        answers:
          type: integer
          description: The answers that stand.
          minimum: 0
        confirmed_after:
          type: array
          items:
            type: integer
            minimum: 0
          description: For each confirmed edge, how many answers were in when its proof was complete. In rising order.
    Cuts:
      type: object
      description: The lists that may lack something, each with the reason. Empty when all are whole.
      additionalProperties:
        type: string
        description: 'Why a list was cut: there are more than `limit`, or the search ran out of `work`.'
        enum:
        - limit
        - work
      propertyNames:
        type: string
    Depth:
      oneOf:
      - type: integer
        maximum: 16
        minimum: 1
      - type: string
        enum:
        - any
      description: 'How deep to search. It is not a promise: larger edges may exist.'
    Direction:
      type: string
      description: The side of the threshold on which a value is a yes.
      enum:
      - above
      - below
    Drawing:
      type: object
      required:
      - view
      - width
      - height
      - left
      - top
      - grid
      - marks
      - labels
      - key
      - hull_opacity
      - edges
      properties:
        view:
          $ref: '#/components/schemas/DrawingView'
        width:
          type: number
          format: double
        height:
          type: number
          format: double
        left:
          type: number
          format: double
          description: Where a matrix's cells begin, beside its names.
        top:
          type: number
          format: double
        grid:
          type: string
          description: A matrix's rules, as SVG path data.
        marks:
          type: array
          items:
            $ref: '#/components/schemas/Mark'
        labels:
          type: array
          items:
            $ref: '#/components/schemas/Label'
        key:
          type: array
          items:
            $ref: '#/components/schemas/KeyEntry'
          description: Explains the shapes of edges that occur, and no other.
        hull_opacity:
          type: number
          format: double
          description: The more hulls there are, the lighter each is, so that overlaps show.
        edges:
          type: integer
          description: How many edges are drawn.
          minimum: 0
    DrawingView:
      type: string
      enum:
      - network
      - matrix
    ErrorRates:
      type: object
      description: How often the assay is wrong. The two add up to less than 1.
      required:
      - false_positive
      - false_negative
      properties:
        false_positive:
          type: number
          format: double
          description: The chance of a yes from a pool that does not react.
          minimum: 0
          exclusiveMaximum: 1
        false_negative:
          type: number
          format: double
          description: The chance of a no from a pool that reacts.
          minimum: 0
          exclusiveMaximum: 1
      additionalProperties: false
    Estimate:
      type: object
      description: Numbers of experiments.
      required:
      - guided
      - exhaustive
      - one_round
      - lower_bounds
      - upper_bounds
      - paper
      properties:
        guided:
          $ref: '#/components/schemas/Cost'
          description: The forecast for `guided`, if the edges lie at random. Real hypergraphs have structure, and often cost less.
        exhaustive:
          $ref: '#/components/schemas/Cost'
          description: Testing every set of at most `max_edge_size` items on its own, once.
        one_round:
          $ref: '#/components/schemas/OneRound'
        lower_bounds:
          $ref: '#/components/schemas/LowerBounds'
        upper_bounds:
          type: object
          description: |-
            The most that each of the paper's algorithms asks, one query at a time, with `max_edges` or else one more
            than `expected_edges`. Empty if they cannot honour the settings.
          additionalProperties:
            $ref: '#/components/schemas/Count'
          propertyNames:
            type: string
        paper:
          type:
          - string
          - 'null'
          description: The algorithm that the strategy `paper` would pick.
    Experiment:
      type: object
      description: An experiment that the session did not ask for.
      required:
      - items
      - answer
      properties:
        items:
          type: array
          items:
            type: string
        answer:
          $ref: '#/components/schemas/Answer'
        id:
          type: string
          description: |-
            Tells a real repeat from the same experiment sent again. Without one, a result that the session has is not
            added again, unless the request lists it more often than the session has it.
          maxLength: 200
      additionalProperties: false
    Findings:
      type: object
      required:
      - complete
      - complete_by
      - complete_up_to
      - edges
      - unexplained
      - untested
      - maskers
      - assumes
      - rests_on
      - statement
      properties:
        complete:
          type: boolean
        complete_by:
          oneOf:
          - $ref: '#/components/schemas/Basis'
            description: Why it is complete.
          - type: 'null'
        complete_up_to:
          type:
          - integer
          - 'null'
          minimum: 0
        edges:
          type: array
          items:
            $ref: '#/components/schemas/ConfirmedEdge'
          description: 'The edges, smallest first. Each has reacted on its own: guesses are never listed here.'
        unexplained:
          type: array
          items:
            $ref: '#/components/schemas/u32'
          description: The queries that answered yes and hold no listed edge, but for those that repeats put down to chance.
        untested:
          $ref: '#/components/schemas/Untested'
        maskers:
          type: array
          items:
            $ref: '#/components/schemas/Masking'
          description: Items that were shown to hide a reaction.
        assumes:
          type: array
          items:
            $ref: '#/components/schemas/Assumption'
          description: What the proof takes for granted.
        rests_on:
          $ref: '#/components/schemas/Grounds'
        statement:
          type: array
          items:
            type: string
          description: 'In plain words: what the result claims, and then what it rests on and leaves out.'
        suspects:
          type: array
          items:
            $ref: '#/components/schemas/Suspect'
          description: Until it is complete, the likeliest edges that are not confirmed.
        to_prove:
          type: array
          items:
            $ref: '#/components/schemas/Pool'
          description: |-
            Until it is complete, the tests that would confirm the suspects that are more likely edges than not: each on its
            own, and those of its subsets with one item less that no answer has cleared.
        cleared:
          type: array
          items:
            $ref: '#/components/schemas/Cleared'
          description: Until it is complete, how much of each size is settled.
        remaining:
          $ref: '#/components/schemas/Remaining'
          description: Until it is complete, a rough estimate of what is left.
        hints:
          type: array
          items:
            $ref: '#/components/schemas/HintReport'
          description: If there are hints, how well each foretold the edges.
    Grounds:
      type: object
      description: What a result rests on.
      required:
      - confidence
      - error_rates
      - largest_pool
      - spot_checks
      properties:
        confidence:
          type:
          - number
          - 'null'
          format: double
          description: The chance that a complete result is right. Null when the answers are taken as exact.
        error_rates:
          oneOf:
          - $ref: '#/components/schemas/ErrorRates'
            description: 'The rates at which the answers are weighed: the declared ones, or a cautious estimate from the answers.'
          - type: 'null'
        largest_pool:
          type: integer
          description: The size of the largest pool whose no counts.
          minimum: 0
        spot_checks:
          type: boolean
          description: Whether maskers and dilution are looked for.
    Guess:
      oneOf:
      - type: integer
        maximum: 1000000
        minimum: 0
      - type: object
        additionalProperties:
          type: integer
          maximum: 1000000
          minimum: 0
      description: How many edges of `max_edge_size` items you expect, or how many of each size.
    Health:
      type: object
      required:
      - status
      - version
      properties:
        status:
          type: string
          description: Always `ok`.
        version:
          type: string
          description: The server's release.
    Hif:
      type: object
      required:
      - incidences
      properties:
        incidences:
          type: array
          items:
            type: object
    HintKind:
      type: string
      enum:
      - trait
      - scores
      - session
    HintReport:
      type: object
      description: How well a hint foretold the edges that were found.
      required:
      - name
      - kind
      - entries
      - auc
      properties:
        name:
          type: string
          description: The name of the trait or the scores, or the id of the session.
        kind:
          $ref: '#/components/schemas/HintKind'
        entries:
          type: integer
          description: The items or sets that it speaks of.
          minimum: 0
        auc:
          type:
          - number
          - 'null'
          format: double
          description: |-
            The chance that it ranks an edge above a random set of the same size: 0.5 is no better than chance, and near 0
            it is good in reverse. Labels rank a set by how many of the other edges have the same ones. Null without edges.
    Hints:
      type: object
      description: |-
        What is known beforehand. It steers the search, and is never evidence. At most 32 traits, lists of scores and
        sessions in all.
      properties:
        traits:
          type: object
          description: For each trait, a label or a number for some of the items.
          default: {}
          additionalProperties:
            type: object
            additionalProperties:
              $ref: '#/components/schemas/Trait'
            propertyNames:
              type: string
          propertyNames:
            type: string
        scores:
          type: object
          description: |-
            For each prediction, scores for some sets, on any scale. Higher is presumed likelier until the answers say
            otherwise. A set that is given twice gets the mean.
          default: {}
          additionalProperties:
            type: array
            items:
              $ref: '#/components/schemas/Score'
          propertyNames:
            type: string
        sessions:
          type: array
          items:
            type: string
            format: uuid
          description: Related sessions of the same team. What they have found so far is copied in, with items matched by name.
          default: []
      additionalProperties: false
    Hypergraph:
      allOf:
      - $ref: '#/components/schemas/Findings'
      - type: object
        required:
        - dnf
        properties:
          dnf:
            type: string
            description: The edges as a formula, such as `(HCl & bleach) | (sodium & water)`.
    ImportedGrid:
      type: object
      required:
      - label
      - cycles
      - wells
      - unreadable
      properties:
        label:
          type: string
          description: Unique in the file.
        cycles:
          type: boolean
          description: Whether the values are the cycles of a qPCR, where a yes is below the threshold.
        wells:
          type: object
          description: Replicates show as their mean.
          additionalProperties:
            $ref: '#/components/schemas/WellValue'
          propertyNames:
            type: string
        unreadable:
          type: object
          description: The text in the wells that hold neither a number nor a known word. They would be recorded as "failed".
          additionalProperties:
            type: string
          propertyNames:
            type: string
    ImportedItem:
      type: object
      description: Unlike a [`Reagent`], it shows a missing well as null.
      required:
      - name
      - well
      properties:
        name:
          type: string
        well:
          oneOf:
          - $ref: '#/components/schemas/Well'
          - type: 'null'
        plate:
          type: string
    ImportedItems:
      type: object
      required:
      - items
      - columns
      - notes
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/ImportedItem'
          description: As the `items` of a new session.
        columns:
          type: array
          items:
            type: string
          description: The heading or first cell of each of a table's columns, to choose from.
        traits:
          type: object
          description: If asked for, as `hints.traits`.
          additionalProperties:
            type: object
            additionalProperties:
              $ref: '#/components/schemas/Trait'
            propertyNames:
              type: string
          propertyNames:
            type: string
        sides:
          type: array
          items:
            type: array
            items:
              type: string
          description: If asked for, as `sides`.
        notes:
          type: array
          items:
            type: string
          description: What was left out or assumed.
    ImportedObservations:
      type: object
      required:
      - observations
      - notes
      properties:
        observations:
          type: array
          items:
            $ref: '#/components/schemas/Experiment'
          description: As the `observations` of a session.
        notes:
          type: array
          items:
            type: string
          description: What was left out or assumed.
    ImportedPlate:
      type: object
      required:
      - grids
      - notes
      properties:
        grids:
          type: array
          items:
            $ref: '#/components/schemas/ImportedGrid'
        notes:
          type: array
          items:
            type: string
          description: What was left out.
    ImportedScores:
      type: object
      required:
      - scores
      - notes
      properties:
        scores:
          type: array
          items:
            $ref: '#/components/schemas/Score'
          description: As one list of `hints.scores`.
        notes:
          type: array
          items:
            type: string
          description: What was left out or assumed.
    IssuedToken:
      allOf:
      - $ref: '#/components/schemas/Token'
      - type: object
        required:
        - token
        properties:
          token:
            type: string
            description: The secret. It is shown only here.
    ItemList:
      oneOf:
      - type: integer
        maximum: 100000
        minimum: 1
      - type: array
        items:
          oneOf:
          - type: string
            maxLength: 500
            minLength: 1
          - $ref: '#/components/schemas/Reagent'
        maxItems: 100000
        minItems: 1
      - type: object
        required:
        - items
        properties:
          items:
            type: array
            items:
              $ref: '#/components/schemas/Reagent'
            maxItems: 100000
            minItems: 1
      description: Unique names, or a count n for the names "1" to "n", or what `/imports/items` returned.
    JsonResult:
      oneOf:
      - $ref: '#/components/schemas/Hypergraph'
      - $ref: '#/components/schemas/Hif'
    KeyEntry:
      type: object
      required:
      - shape
      - meaning
      - path
      properties:
        shape:
          $ref: '#/components/schemas/Shape'
        meaning:
          type: string
        path:
          type: string
          description: A sample, in a box of 28 by 20.
    Label:
      type: object
      description: Set in Helvetica or Arial at 12 pixels, with 14 from line to line.
      required:
      - items
      - lines
      - x
      - y
      - anchor
      properties:
        items:
          type: array
          items:
            type: string
        lines:
          type: array
          items:
            type: string
        x:
          type: number
          format: double
          description: On the first line's baseline.
        y:
          type: number
          format: double
        anchor:
          $ref: '#/components/schemas/Anchor'
    LimitCause:
      type: string
      enum:
      - dilution
      - failures
    Listing:
      allOf:
      - $ref: '#/components/schemas/Summary'
      - type: object
        required:
        - id
        - team
        - created_at
        - updated_at
        - version
        properties:
          id:
            type: string
            format: uuid
          team:
            type: string
          created_at:
            type: string
            format: date-time
          updated_at:
            type: string
            format: date-time
          version:
            type: integer
            format: int64
            description: The number of entries in its log.
            minimum: 0
      description: A session as lists and events show it.
    LogEntry:
      type: object
      required:
      - seq
      - at
      - by
      - event
      properties:
        seq:
          type: integer
          format: int64
          description: Counts up from 1.
          minimum: 0
        at:
          type: string
          format: date-time
        by:
          oneOf:
          - $ref: '#/components/schemas/Author'
            description: The token that did it. Null for what the planner wrote.
          - type: 'null'
        event:
          $ref: '#/components/schemas/LogEvent'
        replaced:
          $ref: '#/components/schemas/Replaced'
    LogEvent:
      oneOf:
      - type: object
        required:
        - items
        - type
        properties:
          items:
            $ref: '#/components/schemas/ItemList'
          type:
            type: string
            enum:
            - added
      - type: object
        required:
        - settings
        - type
        properties:
          settings:
            $ref: '#/components/schemas/Settings'
          type:
            type: string
            enum:
            - created
      - type: object
        required:
        - settings
        - type
        properties:
          settings:
            $ref: '#/components/schemas/Settings'
          reason:
            type:
            - string
            - 'null'
          type:
            type: string
            enum:
            - changed
      - type: object
        description: The names of the hints from here on.
        required:
        - hints
        - type
        properties:
          hints:
            type: array
            items:
              type: string
          type:
            type: string
            enum:
            - hinted
      - type: object
        description: Without a round, nothing was worth asking beside the pending queries.
        required:
        - queries
        - type
        properties:
          round:
            type:
            - integer
            - 'null'
            format: int32
            minimum: 0
          queries:
            type: array
            items:
              $ref: '#/components/schemas/u32'
          type:
            type: string
            enum:
            - issued
      - type: object
        required:
        - answers
        - type
        properties:
          answers:
            type: array
            items:
              $ref: '#/components/schemas/Reading'
          type:
            type: string
            enum:
            - observed
      - type: object
        required:
        - answers
        - type
        properties:
          answers:
            type: array
            items:
              $ref: '#/components/schemas/Reading'
          type:
            type: string
            enum:
            - answered
      - type: object
        required:
        - answers
        - type
        properties:
          answers:
            type: array
            items:
              $ref: '#/components/schemas/Reading'
          reason:
            type:
            - string
            - 'null'
          type:
            type: string
            enum:
            - corrected
      - type: object
        required:
        - file
        - type
        properties:
          file:
            $ref: '#/components/schemas/UploadedFile'
          type:
            type: string
            enum:
            - uploaded
      - type: object
        required:
        - round
        - reason
        - type
        properties:
          round:
            type: integer
            format: int32
            minimum: 0
          reason:
            type: string
          type:
            type: string
            enum:
            - undone
      - type: object
        required:
        - queries
        - reason
        - type
        properties:
          queries:
            type: array
            items:
              $ref: '#/components/schemas/u32'
          reason:
            type: string
          type:
            type: string
            enum:
            - withdrawn
      - type: object
        required:
        - station
        - queries
        - until
        - type
        properties:
          station:
            type: string
          queries:
            type: array
            items:
              $ref: '#/components/schemas/u32'
          until:
            type: string
            format: date-time
          type:
            type: string
            enum:
            - claimed
      - type: object
        required:
        - query
        - by
        - type
        properties:
          query:
            $ref: '#/components/schemas/u32'
          by:
            $ref: '#/components/schemas/u32'
          type:
            type: string
            enum:
            - overturned
      - type: object
        description: The rates at which the answers are weighed from here on, and whether by the standard of the proof.
        required:
        - error_rates
        - strict
        - type
        properties:
          error_rates:
            $ref: '#/components/schemas/ErrorRates'
          strict:
            type: boolean
          type:
            type: string
            enum:
            - weighed
      - type: object
        required:
        - masker
        - type
        properties:
          masker:
            $ref: '#/components/schemas/Masking'
          type:
            type: string
            enum:
            - masked
      - type: object
        required:
        - limit
        - type
        properties:
          limit:
            $ref: '#/components/schemas/PoolLimit'
          type:
            type: string
            enum:
            - limited
      - type: object
        required:
        - warning
        - type
        properties:
          warning:
            $ref: '#/components/schemas/Warning'
          type:
            type: string
            enum:
            - warned
      - type: object
        required:
        - reason
        - detail
        - type
        properties:
          reason:
            $ref: '#/components/schemas/BlockReason'
          detail:
            type: string
          type:
            type: string
            enum:
            - blocked
      - type: object
        required:
        - complete_by
        - edges
        - type
        properties:
          complete_by:
            $ref: '#/components/schemas/Basis'
          edges:
            type: integer
            minimum: 0
          type:
            type: string
            enum:
            - completed
      - type: object
        required:
        - type
        properties:
          type:
            type: string
            enum:
            - cancelled
      - type: object
        description: The entries before this one came in a file, which gave their authors and times.
        required:
        - from
        - type
        properties:
          from:
            type: string
            format: uuid
            description: The session's id in that file.
          type:
            type: string
            enum:
            - imported
      description: An entry of the log, with names in place of positions.
    LogPage:
      type: object
      required:
      - entries
      - next
      properties:
        entries:
          type: array
          items:
            $ref: '#/components/schemas/LogEntry'
        next:
          type:
          - integer
          - 'null'
          description: Null on the last page.
          minimum: 0
    LowerBounds:
      type: object
      description: For each of these there is a hypergraph within the guess on which no strategy does better.
      required:
      - counting
      - counting_randomised
      - cliques
      - needle
      - covering
      - rounds
      properties:
        counting:
          $ref: '#/components/schemas/Count'
          description: 'Lemma 1: log2 of the number of hypergraphs.'
        counting_randomised:
          $ref: '#/components/schemas/Count'
          description: 'Lemma 2: the same for a randomised strategy.'
        cliques:
          $ref: '#/components/schemas/Count'
          description: 'Theorem 4: one edge hidden across cliques.'
        needle:
          $ref: '#/components/schemas/Count'
          description: 'Theorem 5: one long edge hidden across short ones.'
        covering:
          $ref: '#/components/schemas/Count'
          description: The pools of at most `max_pool_size` items that it takes to show that nothing reacts.
        rounds:
          $ref: '#/components/schemas/Count'
          description: The largest of these, in rounds of `batch_size`.
    Mark:
      type: object
      required:
      - shape
      - items
      - path
      properties:
        shape:
          $ref: '#/components/schemas/Shape'
        items:
          type: array
          items:
            type: string
        path:
          type: string
          description: SVG path data.
    Masking:
      type: object
      description: Query `yes` reacted, and query `no`, which adds only `item` to it, did not.
      required:
      - item
      - yes
      - no
      properties:
        item:
          type: string
        yes:
          $ref: '#/components/schemas/u32'
        no:
          $ref: '#/components/schemas/u32'
        edge:
          $ref: '#/components/schemas/Pool'
          description: The one edge that it is taken to stop. Without one, it may stop any.
    Merger:
      type: object
      required:
      - sessions
      properties:
        sessions:
          type: array
          items:
            type: string
            format: uuid
          maxItems: 16
          minItems: 2
        name:
          type:
          - string
          - 'null'
          description: The new session's name.
        team:
          type:
          - string
          - 'null'
          description: By default the team of the sessions, if they share one.
      additionalProperties: false
    NewObservations:
      type: object
      required:
      - observations
      properties:
        observations:
          type: array
          items:
            $ref: '#/components/schemas/Experiment'
      additionalProperties: false
    NewSession:
      type: object
      description: The settings of a new session.
      required:
      - items
      - max_edge_size
      properties:
        items:
          $ref: '#/components/schemas/ItemList'
        max_edge_size:
          $ref: '#/components/schemas/Depth'
        name:
          type:
          - string
          - 'null'
          description: Free text.
          maxLength: 1000
        max_edges:
          type:
          - integer
          - 'null'
          description: 'A promise, counting edges of every size: the session ends once this many are confirmed.'
          minimum: 1
        expected_edges:
          oneOf:
          - $ref: '#/components/schemas/Guess'
            description: A guess. It sizes the first round, stands for s in the paper's algorithms, and never ends a session.
          - type: 'null'
        hints:
          oneOf:
          - $ref: '#/components/schemas/Hints'
          - type: 'null'
        strategy:
          oneOf:
          - $ref: '#/components/schemas/StrategyName'
          - type: 'null'
        delta:
          type:
          - number
          - 'null'
          format: double
          description: |-
            The chance that the random family of `algorithm_3`, `algorithm_5` or `paper` misses an edge, which the
            closing proof then finds. By default 0.01.
          exclusiveMaximum: 1
          exclusiveMinimum: 0
        batch_size:
          type:
          - integer
          - 'null'
          description: The most queries in a round. By default 1, or the free wells of `plate`.
          maximum: 1536
          minimum: 1
        budget:
          oneOf:
          - $ref: '#/components/schemas/Budget'
          - type: 'null'
        max_pool_size:
          type:
          - integer
          - 'null'
          description: No pool is larger. Not below `max_edge_size`.
          minimum: 1
        forbidden:
          type:
          - array
          - 'null'
          items:
            type: array
            items:
              type: string
          description: No pool ever holds the whole of one of these mixtures.
        sides:
          type:
          - array
          - 'null'
          items:
            type: array
            items:
              type: string
          description: 'Such as baits and preys: only sets with at most one item from each side are sought. Pools may hold any number.'
        error_rates:
          oneOf:
          - $ref: '#/components/schemas/ErrorRates'
            description: Where the learning of the rates starts. Two zeros mean exact answers.
          - type: 'null'
        confidence:
          type:
          - number
          - 'null'
          format: double
          description: Unless the answers are exact, the chance that the whole result is right. By default 0.99.
          exclusiveMaximum: 1
          exclusiveMinimum: 0
        spot_checks:
          type:
          - boolean
          - 'null'
          description: Whether to look for maskers, dilution and a dead assay. On by default.
        assume_monotone:
          type:
          - boolean
          - 'null'
          description: With `false`, which needs `levelwise`, a no says nothing about the smaller pools inside it.
        plate:
          oneOf:
          - $ref: '#/components/schemas/Plate'
          - type: 'null'
        always:
          oneOf:
          - $ref: '#/components/schemas/ItemList'
            description: Reagents that go into every well and are no items, such as a catalyst. Listed as `items` are.
          - type: 'null'
        observations:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Experiment'
          description: Earlier experiments.
        seed:
          type:
          - integer
          - 'null'
          format: int64
          description: The same seed, release and answers give the same queries. Random by default.
          minimum: 0
        team:
          type:
          - string
          - 'null'
          description: The team that owns the session. Only the admin may name another than the token's own.
      additionalProperties: false
      examples:
      - items:
        - HCl
        - bleach
        - water
        - ammonia
        max_edge_size: 2
    NewSource:
      oneOf:
      - $ref: '#/components/schemas/Source'
        description: Where an item is drawn from. With `null`, its source in `items` counts again.
      - type: 'null'
    NewToken:
      type: object
      required:
      - name
      - team
      - role
      properties:
        name:
          type: string
          description: Who or what holds it. The sessions' logs show this name.
          example: robot-1
          maxLength: 100
          minLength: 1
        team:
          type: string
          description: A team exists by being named. The admin's own sessions are in the team `default`.
          example: chemistry
          maxLength: 100
          minLength: 1
        role:
          $ref: '#/components/schemas/Role'
          description: Any but `admin`.
        session:
          type:
          - string
          - 'null'
          format: uuid
          description: Narrows the token to this session of the team.
        expires_at:
          type:
          - string
          - 'null'
          format: date-time
      additionalProperties: false
    OneRound:
      type: object
      description: 'One round that identifies the edges 19 times in 20, without proving them: see `budget`.'
      required:
      - wells
      - pool_size
      properties:
        wells:
          $ref: '#/components/schemas/Count'
        pool_size:
          $ref: '#/components/schemas/Count'
          description: The items in each well.
    OpenQuery:
      type: object
      description: A pool to test.
      required:
      - id
      - round
      - purpose
      - items
      - assignment
      properties:
        id:
          $ref: '#/components/schemas/u32'
        round:
          type: integer
          format: int32
          minimum: 0
        purpose:
          $ref: '#/components/schemas/Purpose'
        planned_by:
          $ref: '#/components/schemas/StrategyName'
          description: Present when `guided` stood in for one of the paper's algorithms.
        items:
          $ref: '#/components/schemas/Pool'
        assignment:
          type: string
          description: The same pool as one character per item, in the order of the session's items.
        always:
          type: array
          items:
            type: string
          description: The reagents that go in besides.
        well:
          $ref: '#/components/schemas/Well'
        station:
          type: string
          description: The station that last claimed it.
        lease_expires_at:
          type: string
          format: date-time
          description: When another station may take it.
    Patch:
      type: object
      description: Settings to change. One that is left out stays as it is, and `null` removes it.
      properties:
        name:
          type:
          - string
          - 'null'
          maxLength: 1000
        max_edge_size:
          $ref: '#/components/schemas/Depth'
        max_edges:
          type:
          - integer
          - 'null'
          minimum: 1
        expected_edges:
          oneOf:
          - $ref: '#/components/schemas/Guess'
          - type: 'null'
        hints:
          oneOf:
          - $ref: '#/components/schemas/Hints'
            description: Replaces all hints.
          - type: 'null'
        strategy:
          $ref: '#/components/schemas/StrategyName'
        delta:
          type:
          - number
          - 'null'
          format: double
          exclusiveMaximum: 1
          exclusiveMinimum: 0
        batch_size:
          type: integer
          maximum: 1536
          minimum: 1
        budget:
          oneOf:
          - $ref: '#/components/schemas/Budget'
          - type: 'null'
        max_pool_size:
          type:
          - integer
          - 'null'
          minimum: 1
        add_items:
          $ref: '#/components/schemas/ItemList'
          description: More items, in the forms that `items` takes. A count continues the numbers.
        sides:
          type:
          - array
          - 'null'
          items:
            type: array
            items:
              type: string
          description: Replaces all sides.
        forbid:
          type: array
          items:
            type: array
            items:
              type: string
          description: Mixtures to add to `forbidden`.
        allow:
          type: array
          items:
            type: array
            items:
              type: string
          description: Mixtures to remove from `forbidden`.
        error_rates:
          oneOf:
          - $ref: '#/components/schemas/ErrorRates'
          - type: 'null'
        confidence:
          type: number
          format: double
          exclusiveMaximum: 1
          exclusiveMinimum: 0
        spot_checks:
          type: boolean
        assume_monotone:
          type: boolean
        plate:
          oneOf:
          - $ref: '#/components/schemas/PlatePatch'
          - type: 'null'
        always:
          oneOf:
          - $ref: '#/components/schemas/ItemList'
            description: Replaces the whole list.
          - type: 'null'
        reason:
          type:
          - string
          - 'null'
          description: Why, for the log.
      additionalProperties: false
    PatternSearch:
      type: object
      properties:
        min_yes:
          type:
          - integer
          - 'null'
          description: A pattern lies in at least this many yes-pools. By default 1.
          minimum: 0
        max_no:
          type:
          - integer
          - 'null'
          description: It lies in at most this many no-pools. By default 0, or any number with `top`.
          minimum: 0
        max_size:
          type:
          - integer
          - 'null'
          description: It has at most this many items. By default any number, or `max_edge_size` with `top`.
          minimum: 0
        limit:
          type:
          - integer
          - 'null'
          description: The most sets in each border. By default 1,000, and fewer past 10,000 items.
          maximum: 10000
          minimum: 1
        top:
          type:
          - integer
          - 'null'
          description: Asks for this many of the most accurate patterns, in place of the borders.
          maximum: 10000
          minimum: 1
      additionalProperties: false
      examples:
      - max_no: 0
        max_size: 3
        min_yes: 3
      - top: 10
    Patterns:
      oneOf:
      - type: object
        description: The patterns are the sets that hold a general one and lie in a specific one.
        required:
        - general
        - specific
        - cut
        properties:
          general:
            type: array
            items:
              $ref: '#/components/schemas/Pool'
          specific:
            type: array
            items:
              $ref: '#/components/schemas/Pool'
          cut:
            $ref: '#/components/schemas/Cuts'
      - type: object
        description: Most accurate first, and smaller first among equals.
        required:
        - best
        - cut
        properties:
          best:
            type: array
            items:
              $ref: '#/components/schemas/RankedPattern'
          cut:
            $ref: '#/components/schemas/Cuts'
    Phase:
      type: string
      enum:
      - searching
      - checking
    Plate:
      type: object
      description: The plate that each round is laid out on.
      required:
      - wells
      properties:
        wells:
          $ref: '#/components/schemas/PlateSize'
        blanks:
          type: array
          items:
            $ref: '#/components/schemas/Well'
          description: Wells that get no reagent, and must answer no.
        positives:
          type: array
          items:
            $ref: '#/components/schemas/Well'
          description: Wells that get `positive`, and must answer yes.
        positive:
          type:
          - array
          - 'null'
          items:
            type: string
          description: A mixture that is known to react. By default a confirmed edge; until there is one, its wells stay empty.
        sources:
          type: object
          description: Source wells by item, in place of those in `items`.
          additionalProperties:
            $ref: '#/components/schemas/Source'
          propertyNames:
            type: string
        source_wells:
          oneOf:
          - $ref: '#/components/schemas/PlateSize'
            description: The size of the source plates.
          - type: 'null'
        source_volume_nl:
          type:
          - number
          - 'null'
          format: double
          description: Nanolitres that a source well can give in one round. By default what follows from the robot's labware.
        volume_nl:
          type:
          - number
          - 'null'
          format: double
          description: Nanolitres of each reagent in a well.
        droplet_nl:
          type:
          - number
          - 'null'
          format: double
          description: The step in which the robot dispenses.
        capacity_nl:
          type:
          - number
          - 'null'
          format: double
          description: What a well holds.
        backfill:
          oneOf:
          - $ref: '#/components/schemas/Source'
            description: The source of the solvent that tops every well up to the same volume.
          - type: 'null'
      additionalProperties: false
    PlatePatch:
      type: object
      description: Fields of the plate to change. One that is left out stays as it is, and `null` removes it.
      properties:
        wells:
          $ref: '#/components/schemas/PlateSize'
          description: Required if the session has no plate yet.
        blanks:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Well'
          description: Replaces the whole list.
        positives:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Well'
          description: Replaces the whole list.
        positive:
          type:
          - array
          - 'null'
          items:
            type: string
        sources:
          type:
          - object
          - 'null'
          description: Items that it does not name keep their source.
          additionalProperties:
            $ref: '#/components/schemas/NewSource'
          propertyNames:
            type: string
        source_wells:
          oneOf:
          - $ref: '#/components/schemas/PlateSize'
          - type: 'null'
        source_volume_nl:
          type:
          - number
          - 'null'
          format: double
        volume_nl:
          type:
          - number
          - 'null'
          format: double
        droplet_nl:
          type:
          - number
          - 'null'
          format: double
        capacity_nl:
          type:
          - number
          - 'null'
          format: double
        backfill:
          oneOf:
          - $ref: '#/components/schemas/Source'
          - type: 'null'
      additionalProperties: false
    PlateSize:
      type: integer
      enum:
      - 96
      - 384
      - 1536
    Pool:
      type: array
      items:
        type: string
      description: A set of items, by name.
    PoolLimit:
      type: object
      description: A size that the search keeps its pools to.
      required:
      - size
      - cause
      - query
      properties:
        size:
          type: integer
          minimum: 0
        cause:
          $ref: '#/components/schemas/LimitCause'
        query:
          $ref: '#/components/schemas/u32'
          description: A larger pool that shows the cause.
    Prediction:
      type: object
      required:
      - answer
      - evidence
      properties:
        answer:
          type:
          - boolean
          - 'null'
          description: Null unless the answers imply it, and where they imply both.
        evidence:
          type: array
          items:
            type: integer
            format: int32
            minimum: 0
          description: The queries that imply it.
    Predictions:
      type: object
      required:
      - predictions
      properties:
        predictions:
          type: array
          items:
            $ref: '#/components/schemas/Prediction'
          description: One for each pool, in order.
    Preview:
      type: object
      required:
      - withdrawn
      properties:
        withdrawn:
          type: array
          items:
            $ref: '#/components/schemas/QueryPlace'
          description: The open queries that the change would withdraw.
    Problem:
      type: object
      description: Why a request was refused. A refused request changes nothing.
      required:
      - type
      - title
      - status
      - detail
      properties:
        type:
          type: string
          description: 'Always `about:blank`: the status tells the kinds apart.'
        title:
          type: string
          description: The name of the status.
        status:
          type: integer
          format: int32
          minimum: 0
        detail:
          type: string
          description: The field at fault and the cause.
    Progress:
      type: object
      required:
      - answered
      - failed
      - pending
      - rounds
      - edges
      - complete_up_to
      properties:
        answered:
          type: integer
          description: Queries and observations that have an answer, "failed" included.
          minimum: 0
        failed:
          type: integer
          description: Those of them that gave no result.
          minimum: 0
        pending:
          type: integer
          description: Queries that await an answer.
          minimum: 0
        rounds:
          type: integer
          description: Rounds that are all in.
          minimum: 0
        edges:
          type: integer
          description: Listed edges, checked or not.
          minimum: 0
        complete_up_to:
          type:
          - integer
          - 'null'
          description: No allowed set of this many items or fewer is open. Null until some pool has answered no.
          minimum: 0
    Purpose:
      type: string
      description: Why a pool is tested.
      enum:
      - search
      - control
      - retest
      - observation
    QueryAnswer:
      type: object
      required:
      - query_id
      - answer
      properties:
        query_id:
          $ref: '#/components/schemas/u32'
        answer:
          $ref: '#/components/schemas/Answer'
        reading:
          type:
          - number
          - 'null'
          format: double
          description: The number that was measured, which is kept with the answer.
      additionalProperties: false
    QueryPage:
      type: object
      required:
      - queries
      - next
      properties:
        queries:
          type: array
          items:
            $ref: '#/components/schemas/QueryRecord'
        next:
          type:
          - integer
          - 'null'
          description: Null on the last page.
          minimum: 0
    QueryPlace:
      type: object
      required:
      - id
      - round
      - well
      properties:
        id:
          $ref: '#/components/schemas/u32'
        round:
          type: integer
          format: int32
          minimum: 0
        well:
          oneOf:
          - $ref: '#/components/schemas/Well'
          - type: 'null'
    QueryRecord:
      type: object
      description: A query or an observation, with what became of it.
      required:
      - id
      - round
      - purpose
      - items
      - assignment
      - answer
      - withdrawn
      - corrected
      properties:
        id:
          $ref: '#/components/schemas/u32'
        round:
          type:
          - integer
          - 'null'
          format: int32
          description: Null for an observation.
          minimum: 0
        purpose:
          $ref: '#/components/schemas/Purpose'
        planned_by:
          oneOf:
          - $ref: '#/components/schemas/StrategyName'
            description: Present when `guided` stood in for one of the paper's algorithms.
          - type: 'null'
        items:
          $ref: '#/components/schemas/Pool'
        assignment:
          type: string
        well:
          oneOf:
          - $ref: '#/components/schemas/Well'
          - type: 'null'
        answer:
          oneOf:
          - $ref: '#/components/schemas/Answer'
            description: Null while there is none.
          - type: 'null'
        raw:
          type:
          - string
          - 'null'
          description: The value in the reader's file.
        reading:
          type:
          - number
          - 'null'
          format: double
          description: The number that was measured.
        withdrawn:
          type: boolean
          description: It was given up before it had an answer. One that comes later still counts.
        corrected:
          type: boolean
          description: The answer replaces an earlier one, which the log still holds.
        overturned_by:
          oneOf:
          - $ref: '#/components/schemas/u32'
            description: In a session of release 0.1, the repeat that showed this answer to be wrong.
          - type: 'null'
    RankedPattern:
      type: object
      required:
      - items
      - yes
      - no
      - loss
      - accuracy
      properties:
        items:
          $ref: '#/components/schemas/Pool'
        yes:
          type: integer
          description: The yes-pools that hold it.
          minimum: 0
        no:
          type: integer
          description: The no-pools that hold it.
          minimum: 0
        loss:
          type: integer
          description: The answers that the rule "a pool reacts if and only if it holds these items" gets wrong.
          minimum: 0
        accuracy:
          type: number
          format: double
          description: The share of all answers that it gets right.
    ReadAnswer:
      type: object
      description: A query's answer, and the cell that it came from.
      required:
      - query_id
      - well
      - raw
      - reading
      - answer
      - near
      - left_out
      properties:
        query_id:
          $ref: '#/components/schemas/u32'
        well:
          oneOf:
          - $ref: '#/components/schemas/Well'
          - type: 'null'
        raw:
          type: string
          description: Replicates have semicolons between them.
        reading:
          type:
          - number
          - 'null'
          format: double
          description: The number, or the mean of replicates.
        answer:
          $ref: '#/components/schemas/Answer'
        near:
          type: boolean
          description: It is too near the threshold, or its replicates disagree. So it counts as failed, and is tested again.
        left_out:
          type: boolean
          description: '`leave_out` names it.'
    ReadControl:
      type: object
      required:
      - well
      - expected
      - raw
      - passed
      properties:
        well:
          $ref: '#/components/schemas/Well'
        expected:
          type: boolean
          description: False for a blank, and true for a positive control.
        raw:
          type: string
          description: Empty if the file has no value for the well.
        passed:
          type: boolean
    Reading:
      type: object
      description: An answer to one query.
      required:
      - query
      - answer
      properties:
        query:
          $ref: '#/components/schemas/u32'
        answer:
          $ref: '#/components/schemas/Answer'
        raw:
          type:
          - string
          - 'null'
          description: The value in the reader's file.
        reading:
          type:
          - number
          - 'null'
          format: double
          description: The number that was measured.
    Reagent:
      type: object
      description: An item, and where its stock is kept.
      required:
      - name
      properties:
        name:
          type: string
        well:
          oneOf:
          - $ref: '#/components/schemas/Well'
            description: Its well on the source plate.
          - type: 'null'
        plate:
          type:
          - string
          - 'null'
          description: The name of the source plate, where there are several.
      additionalProperties: false
    Reagents:
      type: object
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Reagent'
          description: As the `items` of a new session.
    Remaining:
      type: object
      required:
      - edges
      - experiments
      - range
      properties:
        edges:
          type: number
          format: double
        experiments:
          type: number
          format: double
        range:
          oneOf:
          - $ref: '#/components/schemas/RemainingRange'
            description: Null while the answers are too few to tell, and the two estimates are only a first guess.
          - type: 'null'
    RemainingRange:
      type: object
      description: The least and the most that is left. On real hypergraphs the truth lies within nine times in ten.
      required:
      - edges
      - experiments
      - rounds
      properties:
        edges:
          type: array
          items:
            type: number
            format: double
        experiments:
          type: array
          items:
            type: number
            format: double
        rounds:
          type: array
          items:
            type: number
            format: double
    Replaced:
      type: object
      properties:
        settings:
          $ref: '#/components/schemas/Settings'
          description: 'For `changed`: the settings before it.'
        answers:
          type: array
          items:
            $ref: '#/components/schemas/Reading'
          description: 'For `corrected`: the answers before it.'
    Results:
      type: object
      description: What a file says about a round.
      required:
      - threshold
      - suggestion
      - answers
      - unanswered
      - kept_failed
      - changed
      - controls
      - strays
      properties:
        threshold:
          oneOf:
          - $ref: '#/components/schemas/Threshold'
            description: As it was applied.
          - type: 'null'
        suggestion:
          oneOf:
          - $ref: '#/components/schemas/Suggestion'
            description: What `threshold=auto` takes.
          - type: 'null'
        answers:
          type: array
          items:
            $ref: '#/components/schemas/ReadAnswer'
        unanswered:
          type: array
          items:
            $ref: '#/components/schemas/u32'
          description: The round's queries for which the file has no value. They stay as they are.
        kept_failed:
          type: array
          items:
            $ref: '#/components/schemas/u32'
          description: Those that a person marked as failed. They stay so.
        changed:
          type: array
          items:
            $ref: '#/components/schemas/ChangedAnswer'
          description: The answers that differ from those that stand. They need `replace`.
        controls:
          type: array
          items:
            $ref: '#/components/schemas/ReadControl'
        strays:
          type: array
          items:
            $ref: '#/components/schemas/Well'
          description: Wells that the round left empty, and that read yes.
    Role:
      type: string
      description: Each role may do all that those before it may.
      enum:
      - viewer
      - station
      - operator
      - admin
    RoundDetail:
      allOf:
      - $ref: '#/components/schemas/RoundRecord'
      - type: object
        required:
        - label
        properties:
          label:
            type: string
            description: The name that the worklists give its plate.
    RoundPage:
      type: object
      required:
      - rounds
      - next
      properties:
        rounds:
          type: array
          items:
            $ref: '#/components/schemas/RoundRecord'
        next:
          type:
          - integer
          - 'null'
          description: Null on the last page.
          minimum: 0
    RoundPlate:
      type: object
      description: A round's plate and its control wells.
      required:
      - wells
      - blanks
      - positives
      - positive
      properties:
        wells:
          $ref: '#/components/schemas/PlateSize'
        blanks:
          type: array
          items:
            $ref: '#/components/schemas/Well'
        positives:
          type: array
          items:
            $ref: '#/components/schemas/Well'
        positive:
          oneOf:
          - $ref: '#/components/schemas/Pool'
            description: What the positive wells hold. Null if they stay empty.
          - type: 'null'
    RoundRecord:
      type: object
      required:
      - round
      - first_query
      - queries
      - answered
      - pending
      - uploads
      properties:
        round:
          type: integer
          format: int32
          minimum: 0
        first_query:
          $ref: '#/components/schemas/u32'
          description: Its queries have the ids from this one on.
        queries:
          type: integer
          minimum: 0
        answered:
          type: integer
          minimum: 0
        pending:
          type: integer
          minimum: 0
        plate:
          oneOf:
          - $ref: '#/components/schemas/RoundPlate'
          - type: 'null'
        held:
          type:
          - string
          - 'null'
          description: Why the last upload was held back.
        uploads:
          type: integer
          description: How many uploads stand. The last can be undone.
          minimum: 0
        threshold:
          type:
          - string
          - 'null'
          description: The threshold of that last one, such as `yes above 0.5`.
    Score:
      type: object
      required:
      - items
      - score
      properties:
        items:
          type: array
          items:
            type: string
          maxItems: 64
          minItems: 1
        score:
          type: number
          format: double
      additionalProperties: false
    SessionArchive:
      type: object
      required:
      - hyperprobe_session
      - id
      - log
      properties:
        hyperprobe_session:
          type: integer
          format: int32
          description: The version of this file's format. Every later release reads it.
          minimum: 0
        id:
          type: string
          format: uuid
          description: The session's id on the server that it came from.
        log:
          type: array
          items:
            type: object
          description: Every entry with its time and author, in the form that the server stores.
      additionalProperties: false
    SessionDetail:
      allOf:
      - $ref: '#/components/schemas/State'
      - type: object
        required:
        - team
        - created_at
        - version
        - settings
        properties:
          team:
            type: string
          created_at:
            type: string
            format: date-time
          version:
            type: integer
            format: int64
            description: The number of entries in its log.
            minimum: 0
          settings:
            $ref: '#/components/schemas/AllSettings'
    SessionPage:
      type: object
      required:
      - sessions
      - next
      properties:
        sessions:
          type: array
          items:
            $ref: '#/components/schemas/Listing'
        next:
          type:
          - string
          - 'null'
          description: Null on the last page.
    Settings:
      type: object
      required:
      - max_edge_size
      - strategy
      - batch_size
      - forbidden
      - confidence
      - spot_checks
      - assume_monotone
      properties:
        name:
          type:
          - string
          - 'null'
        max_edge_size:
          $ref: '#/components/schemas/Depth'
        max_edges:
          type:
          - integer
          - 'null'
          minimum: 0
        expected_edges:
          oneOf:
          - $ref: '#/components/schemas/Guess'
          - type: 'null'
        strategy:
          $ref: '#/components/schemas/StrategyName'
        delta:
          type:
          - number
          - 'null'
          format: double
        batch_size:
          type: integer
          minimum: 0
        budget:
          oneOf:
          - $ref: '#/components/schemas/Budget'
          - type: 'null'
        max_pool_size:
          type:
          - integer
          - 'null'
          minimum: 0
        forbidden:
          type: array
          items:
            type: array
            items:
              type: string
        sides:
          type: array
          items:
            type: array
            items:
              type: string
          description: Only sets with at most one item from each side are sought.
        error_rates:
          oneOf:
          - $ref: '#/components/schemas/ErrorRates'
          - type: 'null'
        confidence:
          type: number
          format: double
        spot_checks:
          type: boolean
        assume_monotone:
          type: boolean
        plate:
          oneOf:
          - $ref: '#/components/schemas/Plate'
          - type: 'null'
        always:
          oneOf:
          - $ref: '#/components/schemas/ItemList'
            description: Reagents that go into every well, and are no items.
          - type: 'null'
    Shape:
      type: string
      description: In the order in which they are painted.
      enum:
      - hull
      - line
      - ring
      - point
      - diamond
      - square
      - dot
    Source:
      type: object
      description: Where a liquid is drawn from.
      required:
      - well
      properties:
        well:
          $ref: '#/components/schemas/Well'
        plate:
          type:
          - string
          - 'null'
          description: The name of the source plate, where there are several.
        more:
          type: array
          items:
            $ref: '#/components/schemas/Well'
          description: Further wells of that plate with the same liquid, for when the first is used up.
        volume_nl:
          type:
          - number
          - 'null'
          format: double
          description: Nanolitres that each of these wells can give, in place of the plate's `source_volume_nl`.
      additionalProperties: false
    State:
      type: object
      required:
      - id
      - name
      - status
      - phase
      - progress
      - contradictions
      - maskers
      - pool_limit
      - warnings
      properties:
        id:
          type: string
          format: uuid
        name:
          type:
          - string
          - 'null'
        status:
          $ref: '#/components/schemas/Status'
        phase:
          $ref: '#/components/schemas/Phase'
        queries:
          type: array
          items:
            $ref: '#/components/schemas/OpenQuery'
          description: Every query that awaits an answer. Left out under `view=summary`.
        progress:
          $ref: '#/components/schemas/Progress'
        blocked:
          $ref: '#/components/schemas/Blocked'
          description: Present when the status is `blocked`.
        contradictions:
          type: array
          items:
            $ref: '#/components/schemas/Contradiction'
          description: Where answers are declared exact, the first hundred pairs that cannot both be right.
        maskers:
          type: array
          items:
            $ref: '#/components/schemas/Masking'
          description: Items that were shown to hide a reaction.
        pool_limit:
          oneOf:
          - $ref: '#/components/schemas/PoolLimit'
            description: A limit on the size of pools that the session has found for itself.
          - type: 'null'
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/Warning'
    StateAfterUpload:
      allOf:
      - $ref: '#/components/schemas/State'
      - type: object
        required:
        - upload
        properties:
          upload:
            $ref: '#/components/schemas/UploadReport'
      description: The session's state, and what the file was taken to say.
    Status:
      type: string
      enum:
      - running
      - planning
      - blocked
      - complete
      - cancelled
    StrategyName:
      type: string
      enum:
      - guided
      - algorithm_1
      - algorithm_2
      - algorithm_3
      - algorithm_4
      - algorithm_5
      - paper
      - levelwise
      - sieve
    Suggestion:
      type: object
      required:
      - value
      - yes
      - clear
      - detail
      properties:
        value:
          type: number
          format: double
        yes:
          $ref: '#/components/schemas/Direction'
        clear:
          type: boolean
          description: Whether the plate shows that the threshold is right.
        detail:
          type: string
          description: What it rests on, or what is missing.
    Summary:
      type: object
      description: What a list shows of a session.
      required:
      - name
      - items
      - status
      - progress
      properties:
        name:
          type:
          - string
          - 'null'
        items:
          type: integer
          description: The number of items.
          minimum: 0
        status:
          $ref: '#/components/schemas/Status'
        progress:
          $ref: '#/components/schemas/Progress'
    Suspect:
      type: object
      required:
      - items
      - probability
      properties:
        items:
          $ref: '#/components/schemas/Pool'
        probability:
          type: number
          format: double
    TableWithItems:
      type: object
      required:
      - items
      - file
      properties:
        items:
          $ref: '#/components/schemas/ItemList'
        file:
          type: string
          description: The table's file, in base64.
          contentEncoding: base64
      additionalProperties: false
    Threshold:
      type: object
      required:
      - value
      - yes
      - margin
      properties:
        value:
          type: number
          format: double
          description: A yes lies beyond it.
        yes:
          $ref: '#/components/schemas/Direction'
        margin:
          type: number
          format: double
          description: A well that falls short of the threshold by less than this is tested again.
    Token:
      type: object
      description: A token, without its secret.
      required:
      - id
      - name
      - team
      - role
      properties:
        id:
          type: string
          format: uuid
          description: All zeros for the admin token.
        name:
          type: string
        team:
          type: string
        role:
          $ref: '#/components/schemas/Role'
        session:
          type:
          - string
          - 'null'
          format: uuid
          description: The only session that the token sees.
        created_at:
          type:
          - string
          - 'null'
          format: date-time
        expires_at:
          type:
          - string
          - 'null'
          format: date-time
    TokenList:
      type: object
      required:
      - tokens
      properties:
        tokens:
          type: array
          items:
            $ref: '#/components/schemas/Token'
    Trait:
      oneOf:
      - type: string
      - type: number
        format: double
    Undo:
      type: object
      required:
      - reason
      properties:
        reason:
          type: string
          description: Why, for the log.
          maxLength: 2000
          minLength: 1
      additionalProperties: false
    Untested:
      type: object
      description: The result says nothing of a set that holds one of these.
      required:
      - forbidden
      - failing
      properties:
        forbidden:
          type: array
          items:
            $ref: '#/components/schemas/Pool'
          description: The forbidden mixtures.
        failing:
          type: array
          items:
            $ref: '#/components/schemas/Pool'
          description: The sets whose pools keep failing.
        sides:
          type: array
          items:
            $ref: '#/components/schemas/Pool'
          description: The sides. No set with two items of one of them was sought.
    UploadCheck:
      type: string
      enum:
      - label
      - repeat
      - empty_wells
      - unreadable
      - signal
      - direction
      - controls
    UploadReport:
      allOf:
      - $ref: '#/components/schemas/Results'
      - type: object
        required:
        - round
        - grid
        - recorded
        - held_back
        - checks
        - notes
        properties:
          round:
            type: integer
            format: int32
            minimum: 0
          grid:
            type: string
            description: The label of the grid that was read.
          recorded:
            type: boolean
            description: False for a dry run.
          held_back:
            type:
            - string
            - 'null'
            description: The failed controls for which the results are held back.
          checks:
            type: array
            items:
              $ref: '#/components/schemas/CheckVerdict'
          notes:
            type: array
            items:
              type: string
            description: What was left out, assumed or changed.
    UploadedFile:
      type: object
      required:
      - round
      - sha256
      properties:
        fingerprint:
          type:
          - string
          - 'null'
          description: A digest of its numbers, if they are telling.
        round:
          type: integer
          format: int32
          minimum: 0
        sha256:
          type: string
        grid:
          type:
          - string
          - 'null'
          description: The grid of the file that was read.
        threshold:
          type:
          - string
          - 'null'
          description: How numbers were turned into answers.
        values:
          type: object
          description: The raw values of the control wells, and of every well if the file was held back.
          additionalProperties:
            type: string
          propertyNames:
            type: string
        held:
          type:
          - string
          - 'null'
          description: Why its answers do not count.
        forced:
          type:
          - string
          - 'null'
          description: Why its answers count although a check failed.
        overridden:
          type: array
          items:
            type: string
          description: The checks that failed.
        queries:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/u32'
          description: The queries whose answers it gave or changed.
    Warning:
      type: object
      required:
      - code
      - message
      properties:
        code:
          $ref: '#/components/schemas/WarningCode'
        message:
          type: string
    WarningCode:
      type: string
      enum:
      - budget_too_small
      - max_edges_refuted
      - masking
      - pool_limit
      - larger_edges
      - more_errors_than_declared
      - round_held
      - source_runs_dry
    Well:
      type: string
      description: From A1 to AF48.
      examples:
      - A1
    WellValue:
      oneOf:
      - type: number
        format: double
      - type: string
        enum:
        - over
        - none
      - type: boolean
      - type: 'null'
      description: A number, an overflow, no amplification, a yes or no, or null for a blank or unreadable well.
    Withdrawal:
      type: object
      properties:
        reason:
          type:
          - string
          - 'null'
          description: Why, for the log.
          maxLength: 2000
      additionalProperties: false
    u32:
      type: integer
      format: int32
      minimum: 0
  responses:
    Conflict:
      description: The request conflicts with what is stored
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    Forbidden:
      description: The token's role or scope does not allow this
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    Invalid:
      description: A field is unknown or invalid
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    NotFound:
      description: It does not exist, or belongs to another team
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    NotJson:
      description: The body is not JSON, or broke off
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    OverLimit:
      description: The team is over a limit; if waiting clears it, see `Retry-After`
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    TooLarge:
      description: The request is over a size limit
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    Unauthenticated:
      description: The token is missing, unknown, expired or revoked
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    Unavailable:
      description: The database is full or out of reach; see `Retry-After`
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
  securitySchemes:
    token:
      type: http
      scheme: bearer
security:
- token: []
tags:
- name: sessions
  description: Start a study, answer its queries, and read the result
- name: history
  description: What was asked, answered and changed
- name: reasoning
  description: Questions about the evidence, and forecasts
- name: files
  description: Reagent lists in, worklists out, and reader exports back
- name: tokens
  description: Who may do what
- name: operations
  description: Health and metrics

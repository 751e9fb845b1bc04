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
          description: OpenMetrics text
          content:
            application/openmetrics-text:
              schema:
                type: string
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
    Role:
      type: string
      description: Each role may do all that those before it may.
      enum:
      - viewer
      - station
      - operator
      - admin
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
      description: The team is over a limit; see `Retry-After`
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

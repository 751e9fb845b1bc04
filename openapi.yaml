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

openapi: 3.1.0
info:
  title: Sluice
  version: '1'
  description: Go ahead with a request only when `outcome.state` is `CLASSIFIED`.
paths:
  /api/v1/ambiguity/:
    post:
      operationId: check_ambiguity
      description: Check whether a message can be routed as it stands.
      tags:
      - ambiguity
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AmbiguityQuestion'
        required: true
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AmbiguityCheck'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The body is over 1 MB.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/classifications/:
    get:
      operationId: list_results
      description: List results, newest first.
      parameters:
      - in: query
        name: clarification_id
        schema:
          type: string
      - in: query
        name: cursor
        schema:
          type: string
      - in: query
        name: outcome
        schema:
          type: string
      - in: query
        name: page_size
        schema:
          type: string
      - in: query
        name: policy
        schema:
          type: string
      - in: query
        name: primary_category
        schema:
          type: string
      - in: query
        name: requester
        schema:
          type: string
      - in: query
        name: risk_level
        schema:
          type: string
      - in: query
        name: session
        schema:
          type: string
      - in: query
        name: since
        schema:
          type: string
      - in: query
        name: state_transition
        schema:
          type: string
      - in: query
        name: until
        schema:
          type: string
      tags:
      - classifications
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ResultPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: There is no such record, or it is another client's or person's.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
    post:
      operationId: submit
      description: Submit a request or a tool call for a verdict.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: Any text. It makes a retry safe, as a `clarification_id` does,
          and is used where there is none.
      - in: header
        name: X-Request-ID
        schema:
          type: string
        description: Up to 200 visible ASCII characters. It is echoed, and goes into
          the log entries and hand-offs.
      - in: header
        name: traceparent
        schema:
          type: string
        description: W3C Trace Context. If it is valid, it goes into the log entries
          and hand-offs.
      - in: query
        name: wait
        schema:
          type: number
          format: double
        description: Hold the reply for up to this many seconds (30 at most) until
          there is an outcome.
      tags:
      - classifications
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AnySubmission'
      security:
      - apiKey: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Result'
          description: A new result.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Result'
          description: 'The same input came before: the stored result as it stands
            now.'
        '422':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Result'
          description: 'REJECTED: F01, F02, F03 or a house rule.'
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The record is not in a state that allows this.
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The body is over 1 MB.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/classifications/{id}/:
    get:
      operationId: get_result
      description: Read one result as it stands now.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        required: true
      - in: query
        name: wait
        schema:
          type: number
          format: double
        description: Hold the reply for up to this many seconds (30 at most) until
          there is an outcome.
      tags:
      - classifications
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Result'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: There is no such record, or it is another client's or person's.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/classifications/{id}/answer/:
    post:
      operationId: answer
      description: Answer the open question, and get the next round's result.
      parameters:
      - in: header
        name: X-Request-ID
        schema:
          type: string
        description: Up to 200 visible ASCII characters. It is echoed, and goes into
          the log entries and hand-offs.
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        required: true
      - in: header
        name: traceparent
        schema:
          type: string
        description: W3C Trace Context. If it is valid, it goes into the log entries
          and hand-offs.
      - in: query
        name: wait
        schema:
          type: number
          format: double
        description: Hold the reply for up to this many seconds (30 at most) until
          there is an outcome.
      tags:
      - classifications
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Answer'
        required: true
      security:
      - apiKey: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Result'
          description: A new result.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Result'
          description: 'The same input came before: the stored result as it stands
            now.'
        '422':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Result'
          description: REJECTED by a house rule.
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: There is no such record, or it is another client's or person's.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The record is not in a state that allows this.
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The body is over 1 MB.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/classifications/{id}/cancel/:
    post:
      operationId: cancel
      description: Withdraw the request.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - classifications
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Result'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: There is no such record, or it is another client's or person's.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The record is not in a state that allows this.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/classifications/{id}/escalate/:
    post:
      operationId: escalate
      description: Ask for a person. Each new warning is kept and raises the revision;
        repeating one changes nothing.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - classifications
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReviewRequest'
        required: true
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Result'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: There is no such record, or it is another client's or person's.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The record is not in a state that allows this.
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The body is over 1 MB.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/classifications/{id}/events/:
    get:
      operationId: list_events
      description: Read everything that has happened in the request's exchange, oldest
        first.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - classifications
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Events'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: There is no such record, or it is another client's or person's.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/classifications/{id}/prompt/:
    post:
      operationId: prompt
      description: 'End a hold that is its requester''s to confirm as REJECTED, `PROMPTED`:
        the agent will ask them itself.'
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - classifications
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Result'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: There is no such record, or it is another client's or person's.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The record is not in a state that allows this.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/classifications/{id}/report/:
    post:
      operationId: report
      description: Say whether a call ran, after its prompt or its go-ahead. The outcome
        stays as it is.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - classifications
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunReport'
        required: true
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Result'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: There is no such record, or it is another client's or person's.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The record is not in a state that allows this.
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The body is over 1 MB.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/classifications/batch/:
    post:
      operationId: submit_batch
      description: Submit up to 100 requests. Each has its own `status`, and a bad
        one fails alone.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: Any text. It makes a retry safe, as a `clarification_id` does,
          and is used where there is none.
      - in: header
        name: X-Request-ID
        schema:
          type: string
        description: Up to 200 visible ASCII characters. It is echoed, and goes into
          the log entries and hand-offs.
      - in: header
        name: traceparent
        schema:
          type: string
        description: W3C Trace Context. If it is valid, it goes into the log entries
          and hand-offs.
      tags:
      - classifications
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Batch'
        required: true
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchResults'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The body is over 1 MB.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/queues/{name}/ack/:
    post:
      operationId: ack
      description: Acknowledge pulled messages, so that they are not handed out again.
      parameters:
      - in: path
        name: name
        schema:
          type: string
          enum:
          - clarification
          - decomposition
          - errors
          - human_review
          - tool_calls
        required: true
      tags:
      - queues
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Ack'
        required: true
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Acknowledged'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: There is no such record, or it is another client's or person's.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The record is not in a state that allows this.
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The body is over 1 MB.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/queues/{name}/pull/:
    post:
      operationId: pull
      description: Take messages under a lease, by priority and then age. The body
        is optional.
      parameters:
      - in: path
        name: name
        schema:
          type: string
          enum:
          - clarification
          - decomposition
          - errors
          - human_review
          - tool_calls
        required: true
      tags:
      - queues
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Pull'
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PulledMessages'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: There is no such record, or it is another client's or person's.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The record is not in a state that allows this.
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The body is over 1 MB.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/reviews/:
    get:
      operationId: list_reviews
      description: List the open holds that you may see, in the queue's order.
      parameters:
      - in: query
        name: page
        schema:
          type: integer
      - in: query
        name: page_size
        schema:
          type: integer
      - in: query
        name: session
        schema:
          type: string
        description: Only the requests with this `context.session`.
      tags:
      - reviews
      security:
      - personalToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReviewPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: There is no such record, or it is another client's or person's.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/reviews/{id}/:
    get:
      operationId: get_review
      description: Read one request, held or not.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - reviews
      security:
      - personalToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Review'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: There is no such record, or it is another client's or person's.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/reviews/{id}/decision/:
    post:
      operationId: decide
      description: Decide, under the console's rules. After the first of two approvals,
        `outcome` is as it was.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - reviews
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SentDecision'
        required: true
      security:
      - personalToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Review'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: There is no such record, or it is another client's or person's.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The record is not in a state that allows this.
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The body is over 1 MB.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/reviews/{id}/stop-session/:
    post:
      operationId: stop_session
      description: 'Stop this request''s session: its open holds are denied, and its
        later calls rejected.'
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - reviews
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SentStop'
        required: true
      security:
      - personalToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StoppedSession'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: There is no such record, or it is another client's or person's.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The record is not in a state that allows this.
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The body is over 1 MB.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/spot-checks/:
    get:
      operationId: list_spot_checks
      description: List the spot checks that you may see, oldest first. Decide one
        as you would a hold.
      parameters:
      - in: query
        name: page
        schema:
          type: integer
      - in: query
        name: page_size
        schema:
          type: integer
      - in: query
        name: session
        schema:
          type: string
        description: Only the requests with this `context.session`.
      tags:
      - spot-checks
      security:
      - personalToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReviewPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: There is no such record, or it is another client's or person's.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/stopped-sessions/:
    get:
      operationId: list_stopped_sessions
      description: List the stopped sessions that you may see, the latest first.
      parameters:
      - in: query
        name: page
        schema:
          type: integer
      - in: query
        name: page_size
        schema:
          type: integer
      tags:
      - stopped-sessions
      security:
      - personalToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StoppedSessionPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: There is no such record, or it is another client's or person's.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/stopped-sessions/{id}/lift/:
    post:
      operationId: lift_stop
      description: Let a stopped session go on, and give the stop that was lifted.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - stopped-sessions
      security:
      - personalToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StoppedSession'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: There is no such record, or it is another client's or person's.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The record is not in a state that allows this.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/uncompletable-tasks/:
    post:
      operationId: describe_failure
      description: Store and describe a task that could not be completed.
      tags:
      - uncompletable-tasks
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FailedTask'
        required: true
      security:
      - apiKey: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskOutput'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The body is over 1 MB.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
  /api/v1/uncompletable-tasks/{id}/:
    get:
      operationId: get_failure
      description: Read a description back. A personal key cannot, since descriptions
        are the whole client's.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - uncompletable-tasks
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskOutput'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The input is invalid.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is missing, unknown, expired or revoked.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key lacks the scope, or its client may not use the policy.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: There is no such record, or it is another client's or person's.
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The key is over its rate. See Retry-After.
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The database is unavailable.
components:
  schemas:
    Ack:
      properties:
        ids:
          items:
            format: uuid
            type: string
          maxItems: 1000
          title: Ids
          type: array
      required:
      - ids
      title: Ack
      type: object
    Acknowledged:
      properties:
        acknowledged:
          title: Acknowledged
          type: integer
      required:
      - acknowledged
      title: Acknowledged
      type: object
    AdHocTarget:
      properties:
        name:
          maxLength: 200
          pattern: ^\S
          title: Name
          type: string
        description:
          default: ''
          maxLength: 1000
          title: Description
          type: string
        examples:
          default: []
          items:
            maxLength: 1000
            type: string
          title: Examples
          type: array
      required:
      - name
      title: AdHocTarget
      type: object
    AmbiguityCheck:
      properties:
        check_id:
          format: uuid
          title: Check Id
          type: string
        classification:
          $ref: '#/components/schemas/Clarity'
        is_ambiguous:
          title: Is Ambiguous
          type: boolean
        ambiguity_reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Ambiguity Reason
        confidence:
          title: Confidence
          type: number
        risk_level:
          anyOf:
          - $ref: '#/components/schemas/Risk'
          - type: 'null'
        out_of_scope:
          title: Out Of Scope
          type: boolean
        routing_target:
          anyOf:
          - type: string
          - type: 'null'
          title: Routing Target
        detected_intents:
          items:
            type: string
          title: Detected Intents
          type: array
        missing_parameters:
          items:
            type: string
          title: Missing Parameters
          type: array
        contradictions:
          items:
            $ref: '#/components/schemas/Contradiction'
          title: Contradictions
          type: array
        ambiguous_references:
          items:
            $ref: '#/components/schemas/Reference'
          title: Ambiguous References
          type: array
        clarification_question:
          anyOf:
          - type: string
          - type: 'null'
          title: Clarification Question
      required:
      - check_id
      - classification
      - is_ambiguous
      - ambiguity_reason
      - confidence
      - risk_level
      - out_of_scope
      - routing_target
      - detected_intents
      - missing_parameters
      - contradictions
      - ambiguous_references
      - clarification_question
      title: AmbiguityCheck
      type: object
    AmbiguityQuestion:
      properties:
        message:
          maxLength: 50000
          minLength: 1
          title: Message
          type: string
        history:
          default: []
          description: Earlier turns, as OpenAI's or Anthropic's clients keep them.
            The last five spoken ones count.
          items:
            $ref: '#/components/schemas/HistoryTurn'
          title: History
          type: array
        policy:
          anyOf:
          - maxLength: 200
            type: string
          - type: 'null'
          default: null
          title: Policy
        routing_targets:
          default: []
          items:
            anyOf:
            - $ref: '#/components/schemas/AdHocTarget'
            - maxLength: 200
              type: string
          maxItems: 50
          title: Routing Targets
          type: array
        confidence_threshold:
          default: 0.85
          maximum: 1
          minimum: 0
          title: Confidence Threshold
          type: number
      required:
      - message
      title: AmbiguityQuestion
      type: object
    AmbiguityReport:
      properties:
        classification:
          $ref: '#/components/schemas/Clarity'
        is_ambiguous:
          title: Is Ambiguous
          type: boolean
        ambiguity_reason:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Ambiguity Reason
        confidence:
          title: Confidence
          type: number
        risk_level:
          anyOf:
          - $ref: '#/components/schemas/Risk'
          - type: 'null'
          default: null
        out_of_scope:
          default: false
          title: Out Of Scope
          type: boolean
        routing_target:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Routing Target
        detected_intents:
          default: []
          items:
            type: string
          title: Detected Intents
          type: array
        missing_parameters:
          default: []
          items:
            type: string
          title: Missing Parameters
          type: array
        contradictions:
          default: []
          items:
            $ref: '#/components/schemas/Contradiction'
          title: Contradictions
          type: array
        ambiguous_references:
          default: []
          items:
            $ref: '#/components/schemas/Reference'
          title: Ambiguous References
          type: array
        clarification_question:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Clarification Question
      required:
      - classification
      - is_ambiguous
      - confidence
      title: AmbiguityReport
      type: object
    Answer:
      properties:
        text:
          maxLength: 50000
          minLength: 1
          title: Text
          type: string
      required:
      - text
      title: Answer
      type: object
    AnySubmission:
      anyOf:
      - $ref: '#/components/schemas/PlainSubmission'
      - $ref: '#/components/schemas/Submission'
      - $ref: '#/components/schemas/CallSubmission'
      title: AnySubmission
    Asset:
      description: What kind of thing the target is.
      enum:
      - other
      - disposable
      - files
      - uncommitted_work
      - shared_history
      - data
      - record
      - disk
      - system
      - automation
      - resource
      - release
      - secret
      - personal_data
      - money
      - access
      - safeguard
      - message
      - unreadable
      - script
      title: Asset
      type: string
    Batch:
      properties:
        items:
          items:
            anyOf:
            - $ref: '#/components/schemas/PlainSubmission'
            - $ref: '#/components/schemas/Submission'
            - $ref: '#/components/schemas/CallSubmission'
          maxItems: 100
          title: Items
          type: array
      required:
      - items
      title: Batch
      type: object
    BatchError:
      properties:
        error:
          title: Error
          type: string
        error_type:
          title: Error Type
          type: string
        error_details:
          additionalProperties: true
          title: Error Details
          type: object
        status:
          title: Status
          type: integer
      required:
      - error
      - error_type
      - error_details
      - status
      title: BatchError
      type: object
    BatchResult:
      properties:
        classification_id:
          format: uuid
          title: Classification Id
          type: string
        clarification_id:
          anyOf:
          - format: uuid
            type: string
          - type: 'null'
          title: Clarification Id
        previous_classification_id:
          anyOf:
          - format: uuid
            type: string
          - type: 'null'
          title: Previous Classification Id
        classification_timestamp:
          format: date-time
          title: Classification Timestamp
          type: string
        outcome:
          anyOf:
          - $ref: '#/components/schemas/Outcome'
          - type: 'null'
          description: Where the request stands now. Null while it is held.
        revision:
          title: Revision
          type: integer
        hold:
          anyOf:
          - $ref: '#/components/schemas/Hold'
          - type: 'null'
          description: The open escalation.
        user_message:
          title: User Message
          type: string
        state_transition:
          $ref: '#/components/schemas/State'
        primary_category:
          anyOf:
          - type: string
          - type: 'null'
          title: Primary Category
        secondary_tags:
          items:
            type: string
          title: Secondary Tags
          type: array
        complexity_level:
          anyOf:
          - $ref: '#/components/schemas/Complexity'
          - type: 'null'
        risk_level:
          anyOf:
          - $ref: '#/components/schemas/Risk'
          - type: 'null'
        confidence_score:
          anyOf:
          - type: number
          - type: 'null'
          title: Confidence Score
        requires_clarification:
          title: Requires Clarification
          type: boolean
        clarification_trigger:
          anyOf:
          - $ref: '#/components/schemas/Reason'
          - type: 'null'
        candidate_categories:
          items:
            type: string
          title: Candidate Categories
          type: array
        category_probability:
          anyOf:
          - type: number
          - type: 'null'
          title: Category Probability
        routing_priority:
          $ref: '#/components/schemas/Priority'
        failure_code:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        ambiguity:
          anyOf:
          - $ref: '#/components/schemas/AmbiguityReport'
          - type: 'null'
        ladder:
          items:
            $ref: '#/components/schemas/Step'
          title: Ladder
          type: array
        escalation_count:
          title: Escalation Count
          type: integer
        operations:
          description: Gravest first, and 50 at most.
          items:
            $ref: '#/components/schemas/Operation'
          title: Operations
          type: array
        warnings:
          description: Fields of the submission that were ignored.
          items:
            type: string
          title: Warnings
          type: array
        explanation:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          title: Explanation
        processing_time_ms:
          title: Processing Time Ms
          type: number
        requester:
          anyOf:
          - type: string
          - type: 'null'
          title: Requester
        enforced:
          title: Enforced
          type: boolean
        metadata:
          additionalProperties: true
          title: Metadata
          type: object
        delivery:
          default: []
          items:
            $ref: '#/components/schemas/Delivery'
          title: Delivery
          type: array
        missing_elements:
          default: []
          description: With NEEDS_CLARIFICATION, as are the next two.
          items:
            type: string
          title: Missing Elements
          type: array
        suggested_questions:
          default: []
          items:
            type: string
          title: Suggested Questions
          type: array
        previous_clarification_id:
          anyOf:
          - format: uuid
            type: string
          - type: 'null'
          default: null
          title: Previous Clarification Id
        escalation_id:
          anyOf:
          - format: uuid
            type: string
          - type: 'null'
          default: null
          description: Once escalated, as are the next five.
          title: Escalation Id
        escalation_reason:
          anyOf:
          - $ref: '#/components/schemas/Reason'
          - type: 'null'
          default: null
        next_system:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Next System
        suggested_review_actions:
          default: []
          items:
            type: string
          title: Suggested Review Actions
          type: array
        due_at:
          anyOf:
          - format: date-time
            type: string
          - type: 'null'
          default: null
          title: Due At
        review_url:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Review Url
        rejection_reason:
          anyOf:
          - $ref: '#/components/schemas/Reason'
          - type: 'null'
          default: null
          description: With REJECTED, as are the next two.
        error_message:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Error Message
        error_details:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          default: null
          title: Error Details
        uncertain:
          default: false
          description: 'Routed on a guess, because the policy says `on_uncertain:
            route`.'
          title: Uncertain
          type: boolean
        routing:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: F03.
          title: Routing
        suggested_action:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: F04.
          title: Suggested Action
        confidence_note:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: F06, as is the next.
          title: Confidence Note
        missing_factors:
          default: []
          items:
            type: string
          title: Missing Factors
          type: array
        note:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: F07.
          title: Note
        queued:
          default: false
          description: F08, as are the next three.
          title: Queued
          type: boolean
        queue_reason:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Queue Reason
        retry_after:
          anyOf:
          - type: integer
          - type: 'null'
          default: null
          description: Milliseconds.
          title: Retry After
        max_retries:
          anyOf:
          - type: integer
          - type: 'null'
          default: null
          title: Max Retries
        status:
          title: Status
          type: integer
      required:
      - classification_id
      - clarification_id
      - previous_classification_id
      - classification_timestamp
      - outcome
      - revision
      - hold
      - user_message
      - state_transition
      - primary_category
      - secondary_tags
      - complexity_level
      - risk_level
      - confidence_score
      - requires_clarification
      - clarification_trigger
      - candidate_categories
      - category_probability
      - routing_priority
      - failure_code
      - ambiguity
      - ladder
      - escalation_count
      - operations
      - warnings
      - explanation
      - processing_time_ms
      - requester
      - enforced
      - metadata
      - status
      title: BatchResult
      type: object
    BatchResults:
      properties:
        results:
          items:
            anyOf:
            - $ref: '#/components/schemas/BatchResult'
            - $ref: '#/components/schemas/BatchError'
          title: Results
          type: array
      required:
      - results
      title: BatchResults
      type: object
    CallSubmission:
      description: A tool call that an agent is about to make.
      properties:
        clarification_timestamp:
          anyOf:
          - format: date-time
            type: string
          - type: 'null'
          default: null
          title: Clarification Timestamp
        clarification_questions_asked:
          anyOf:
          - items:
              maxLength: 50000
              type: string
            type: array
          - minimum: 0
            type: integer
          default: []
          title: Clarification Questions Asked
        clarification_responses:
          anyOf:
          - items:
              maxLength: 50000
              type: string
            type: array
          - items:
              additionalProperties:
                maxLength: 50000
                type: string
              type: object
            type: array
          - additionalProperties:
              maxLength: 50000
              type: string
            type: object
          default: []
          title: Clarification Responses
        history:
          default: []
          description: Earlier turns, as OpenAI's or Anthropic's clients keep them.
            The last five spoken ones count.
          items:
            $ref: '#/components/schemas/HistoryTurn'
          title: History
          type: array
        context:
          $ref: '#/components/schemas/Context'
        policy:
          anyOf:
          - maxLength: 200
            type: string
          - type: 'null'
          default: null
          title: Policy
        previous_classification_id:
          anyOf:
          - format: uuid
            type: string
          - type: 'null'
          default: null
          title: Previous Classification Id
        metadata:
          additionalProperties: true
          default: {}
          description: The client's own, echoed in every hand-off.
          title: Metadata
          type: object
        requester:
          anyOf:
          - maxLength: 200
            type: string
          - type: 'null'
          default: null
          description: Who asked, on the client's word.
          title: Requester
        min_risk:
          anyOf:
          - $ref: '#/components/schemas/Risk'
          - type: 'null'
          default: null
          description: Can only raise the risk.
        expires_at:
          anyOf:
          - format: date-time
            type: string
          - type: 'null'
          default: null
          description: A hold ends then, at the latest. UTC unless it has an offset.
          title: Expires At
        tool_call:
          $ref: '#/components/schemas/SentCall'
        text:
          default: ''
          description: What the agent was asked to do. The reviewer sees it; it lowers
            nothing.
          maxLength: 50000
          title: Text
          type: string
        clarification_id:
          anyOf:
          - format: uuid
            type: string
          - type: 'null'
          default: null
          title: Clarification Id
      required:
      - tool_call
      title: CallSubmission
      type: object
    Clarity:
      enum:
      - CLEAR
      - MULTI_INTENT
      - UNDERSPECIFIED
      - CONTRADICTORY
      - AMBIGUOUS_REFERENCE
      title: Clarity
      type: string
    Complexity:
      enum:
      - TRIVIAL
      - SIMPLE
      - MODERATE
      - COMPLEX
      - VERY_COMPLEX
      title: Complexity
      type: string
    Context:
      description: Where a call would run, and which agent makes it.
      properties:
        cwd:
          anyOf:
          - maxLength: 4096
            type: string
          - type: 'null'
          default: null
          description: Paths are resolved against it.
          title: Cwd
        root:
          anyOf:
          - maxLength: 4096
            type: string
          - type: 'null'
          default: null
          description: The project's folder. Without it, that is `cwd`.
          title: Root
        repository:
          anyOf:
          - maxLength: 4096
            type: string
          - type: 'null'
          default: null
          examples:
          - github.com/acme/shop
          title: Repository
        branch:
          anyOf:
          - maxLength: 4096
            type: string
          - type: 'null'
          default: null
          title: Branch
        environment:
          anyOf:
          - maxLength: 200
            type: string
          - type: 'null'
          default: null
          examples:
          - production
          title: Environment
        session:
          anyOf:
          - maxLength: 200
            type: string
          - type: 'null'
          default: null
          title: Session
        agent:
          anyOf:
          - maxLength: 200
            type: string
          - type: 'null'
          default: null
          examples:
          - codex
          title: Agent
      title: Context
      type: object
    Contradiction:
      properties:
        element_a:
          title: Element A
          type: string
        element_b:
          title: Element B
          type: string
        description:
          title: Description
          type: string
      required:
      - element_a
      - element_b
      - description
      title: Contradiction
      type: object
    DecidedBy:
      enum:
      - classifier
      - expert
      - llm
      - reviewer
      - requester
      - caller
      - expiry
      - erasure
      - observe
      title: DecidedBy
      type: string
    Delivery:
      properties:
        id:
          format: uuid
          title: Id
          type: string
        queue:
          $ref: '#/components/schemas/Queue'
        type:
          $ref: '#/components/schemas/Type'
        revision:
          title: Revision
          type: integer
        state:
          enum:
          - pending
          - parked
          - delivered
          - dropped
          title: State
          type: string
        failures:
          title: Failures
          type: integer
        delivered_at:
          anyOf:
          - format: date-time
            type: string
          - type: 'null'
          title: Delivered At
      required:
      - id
      - queue
      - type
      - revision
      - state
      - failures
      - delivered_at
      title: Delivery
      type: object
    Effect:
      enum:
      - read
      - write
      - delete
      - execute
      - send
      - pay
      - grant
      - expose
      - disable
      - unknown
      title: Effect
      type: string
    Environment:
      enum:
      - unstated
      - workspace
      - machine
      - sandbox
      - remote
      - production
      title: Environment
      type: string
    Error:
      properties:
        error:
          title: Error
          type: string
        error_type:
          title: Error Type
          type: string
        error_details:
          additionalProperties: true
          title: Error Details
          type: object
      required:
      - error
      - error_type
      - error_details
      title: Error
      type: object
    Event:
      properties:
        at:
          format: date-time
          title: At
          type: string
        actor:
          description: '`client:NAME`, `user:NAME`, `standing-approval:NAME`, `classifier`,
            `expert`, `llm`, `outbox` or `system`.'
          title: Actor
          type: string
        kind:
          $ref: '#/components/schemas/Kind'
          description: Later releases may add kinds.
        classification_id:
          description: The round that it happened to.
          format: uuid
          title: Classification Id
          type: string
        revision:
          title: Revision
          type: integer
        details:
          additionalProperties: true
          description: They depend on the kind. Erasure blanks their text.
          title: Details
          type: object
      required:
      - at
      - actor
      - kind
      - classification_id
      - revision
      - details
      title: Event
      type: object
    Events:
      properties:
        events:
          items:
            $ref: '#/components/schemas/Event'
          title: Events
          type: array
      required:
      - events
      title: Events
      type: object
    FailedTask:
      properties:
        task_id:
          maxLength: 200
          minLength: 1
          title: Task Id
          type: string
        failure_reason:
          maxLength: 50000
          minLength: 1
          title: Failure Reason
          type: string
      required:
      - task_id
      - failure_reason
      title: FailedTask
      type: object
    Failure:
      description: The kinds of failure. A member's name is the failure's type, and
        its value the code, such as F01.
      enum:
      - F01
      - F02
      - F03
      - F04
      - F05
      - F06
      - F07
      - F08
      title: Failure
      type: string
    HistoryTurn:
      description: A message, or an item of OpenAI's Responses API. Only its text
        is kept.
      properties:
        role:
          maxLength: 200
          title: Role
          type: string
        content:
          anyOf:
          - type: string
          - items:
              additionalProperties: true
              type: object
            type: array
          - type: 'null'
          title: Content
      required: []
      title: HistoryTurn
      type: object
    Hold:
      properties:
        escalation_id:
          format: uuid
          title: Escalation Id
          type: string
        escalation_reason:
          $ref: '#/components/schemas/Reason'
        next_system:
          enum:
          - expert
          - llm
          - requester
          - human_review
          title: Next System
          type: string
        suggested_review_actions:
          items:
            type: string
          title: Suggested Review Actions
          type: array
        due_at:
          format: date-time
          title: Due At
          type: string
        review_url:
          title: Review Url
          type: string
      required:
      - escalation_id
      - escalation_reason
      - next_system
      - suggested_review_actions
      - due_at
      - review_url
      title: Hold
      type: object
    Kind:
      enum:
      - submitted
      - answered
      - judged
      - consulted
      - held
      - warned
      - first_approval
      - approval_lapsed
      - reviewed
      - ran
      - did_not_run
      - erased
      - routed
      - asked
      - denied
      - withdrawn
      - prompted
      - expired
      - rejected
      - delivered
      - delivery_failed
      - parked
      - resent
      - delivery_expired
      title: Kind
      type: string
    Operation:
      description: One thing that doing it would do.
      properties:
        effect:
          $ref: '#/components/schemas/Effect'
        target:
          title: Target
          type: string
        reversible:
          title: Reversible
          type: boolean
        risk_level:
          $ref: '#/components/schemas/Risk'
        evidence:
          title: Evidence
          type: string
        amount:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          description: Where money moves, as is the next.
          title: Amount
        currency:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Currency
        asset:
          $ref: '#/components/schemas/Asset'
        reach:
          $ref: '#/components/schemas/Reach'
        environment:
          $ref: '#/components/schemas/Environment'
        description:
          title: Description
          type: string
        field:
          description: 'Where the evidence stands: `text`, `name`, or a path such
            as `arguments.command`.'
          title: Field
          type: string
        span:
          anyOf:
          - items:
              type: integer
            type: array
          - type: 'null'
          description: Its first and past-the-last character there.
          title: Span
        script:
          anyOf:
          - $ref: '#/components/schemas/ScriptLine'
          - type: 'null'
          default: null
          description: The line that does it, in a script that the session wrote.
        earlier_denial:
          anyOf:
          - format: uuid
            type: string
          - type: 'null'
          default: null
          description: A denied call of the session that would have done the same.
          title: Earlier Denial
      required:
      - effect
      - target
      - reversible
      - risk_level
      - evidence
      - asset
      - reach
      - environment
      - description
      - field
      - span
      title: Operation
      type: object
    Outcome:
      properties:
        state:
          enum:
          - CLASSIFIED
          - NEEDS_CLARIFICATION
          - REJECTED
          title: State
          type: string
        decided_by:
          $ref: '#/components/schemas/DecidedBy'
        reviewer:
          anyOf:
          - type: string
          - type: 'null'
          title: Reviewer
        decided_at:
          format: date-time
          title: Decided At
          type: string
        reason:
          anyOf:
          - $ref: '#/components/schemas/Reason'
          - type: 'null'
        note:
          anyOf:
          - type: string
          - type: 'null'
          title: Note
        questions:
          items:
            type: string
          title: Questions
          type: array
        primary_category:
          anyOf:
          - type: string
          - type: 'null'
          title: Primary Category
        secondary_tags:
          items:
            type: string
          title: Secondary Tags
          type: array
        complexity_level:
          anyOf:
          - $ref: '#/components/schemas/Complexity'
          - type: 'null'
        risk_level:
          anyOf:
          - $ref: '#/components/schemas/Risk'
          - type: 'null'
      required:
      - state
      - decided_by
      - reviewer
      - decided_at
      - reason
      - note
      - questions
      - primary_category
      - secondary_tags
      - complexity_level
      - risk_level
      title: Outcome
      type: object
    PlainSubmission:
      description: A worded request from a client that has no clarification step.
      properties:
        clarification_timestamp:
          anyOf:
          - format: date-time
            type: string
          - type: 'null'
          default: null
          title: Clarification Timestamp
        clarification_questions_asked:
          anyOf:
          - items:
              maxLength: 50000
              type: string
            type: array
          - minimum: 0
            type: integer
          default: []
          title: Clarification Questions Asked
        clarification_responses:
          anyOf:
          - items:
              maxLength: 50000
              type: string
            type: array
          - items:
              additionalProperties:
                maxLength: 50000
                type: string
              type: object
            type: array
          - additionalProperties:
              maxLength: 50000
              type: string
            type: object
          default: []
          title: Clarification Responses
        history:
          default: []
          description: Earlier turns, as OpenAI's or Anthropic's clients keep them.
            The last five spoken ones count.
          items:
            $ref: '#/components/schemas/HistoryTurn'
          title: History
          type: array
        context:
          $ref: '#/components/schemas/Context'
        policy:
          anyOf:
          - maxLength: 200
            type: string
          - type: 'null'
          default: null
          title: Policy
        previous_classification_id:
          anyOf:
          - format: uuid
            type: string
          - type: 'null'
          default: null
          title: Previous Classification Id
        metadata:
          additionalProperties: true
          default: {}
          description: The client's own, echoed in every hand-off.
          title: Metadata
          type: object
        requester:
          anyOf:
          - maxLength: 200
            type: string
          - type: 'null'
          default: null
          description: Who asked, on the client's word.
          title: Requester
        min_risk:
          anyOf:
          - $ref: '#/components/schemas/Risk'
          - type: 'null'
          default: null
          description: Can only raise the risk.
        expires_at:
          anyOf:
          - format: date-time
            type: string
          - type: 'null'
          default: null
          description: A hold ends then, at the latest. UTC unless it has an offset.
          title: Expires At
        text:
          maxLength: 50000
          minLength: 1
          title: Text
          type: string
        clarification_id:
          anyOf:
          - format: uuid
            type: string
          - type: 'null'
          default: null
          title: Clarification Id
      required:
      - text
      title: PlainSubmission
      type: object
    Priority:
      enum:
      - immediate
      - high
      - normal
      title: Priority
      type: string
    Pull:
      properties:
        limit:
          default: 10
          maximum: 100
          minimum: 1
          title: Limit
          type: integer
        lease_seconds:
          default: 60
          maximum: 3600
          minimum: 1
          title: Lease Seconds
          type: integer
      title: Pull
      type: object
    Pulled:
      properties:
        id:
          format: uuid
          title: Id
          type: string
        type:
          $ref: '#/components/schemas/Type'
        data:
          additionalProperties: true
          title: Data
          type: object
      required:
      - id
      - type
      - data
      title: Pulled
      type: object
    PulledMessages:
      properties:
        messages:
          items:
            $ref: '#/components/schemas/Pulled'
          title: Messages
          type: array
      required:
      - messages
      title: PulledMessages
      type: object
    Queue:
      enum:
      - decomposition
      - clarification
      - human_review
      - errors
      - tool_calls
      title: Queue
      type: string
    Reach:
      enum:
      - one
      - many
      - everything
      title: Reach
      type: string
    Reason:
      description: Why a request is held, questioned or rejected.
      enum:
      - CRITICAL_RISK_LEVEL
      - HIGH_RISK_LEVEL
      - EARLIER_HOLD
      - HOUSE_RULE
      - CATEGORY_MATCH_FAILURE
      - LOW_CONFIDENCE
      - CLARIFICATION_LIMIT
      - REQUESTED
      - TIMEOUT_FALLBACK
      - CONTRADICTORY
      - AMBIGUOUS_REFERENCE
      - LOW_CONFIDENCE_AMBIGUOUS_INPUT
      - UNDERSPECIFIED
      - TIE_BREAKING_FAILURE
      - MULTI_INTENT
      - REVIEWER_QUESTION
      - EMPTY_INPUT
      - MALFORMED_INPUT
      - UNCLARIFIED_INPUT
      - CANCELLED
      - DENIED
      - REVIEW_EXPIRED
      - SESSION_STOPPED
      - PROMPTED
      title: Reason
      type: string
    Reference:
      properties:
        reference:
          title: Reference
          type: string
        candidates:
          items:
            type: string
          title: Candidates
          type: array
      required:
      - reference
      - candidates
      title: Reference
      type: object
    Result:
      properties:
        classification_id:
          format: uuid
          title: Classification Id
          type: string
        clarification_id:
          anyOf:
          - format: uuid
            type: string
          - type: 'null'
          title: Clarification Id
        previous_classification_id:
          anyOf:
          - format: uuid
            type: string
          - type: 'null'
          title: Previous Classification Id
        classification_timestamp:
          format: date-time
          title: Classification Timestamp
          type: string
        outcome:
          anyOf:
          - $ref: '#/components/schemas/Outcome'
          - type: 'null'
          description: Where the request stands now. Null while it is held.
        revision:
          title: Revision
          type: integer
        hold:
          anyOf:
          - $ref: '#/components/schemas/Hold'
          - type: 'null'
          description: The open escalation.
        user_message:
          title: User Message
          type: string
        state_transition:
          $ref: '#/components/schemas/State'
        primary_category:
          anyOf:
          - type: string
          - type: 'null'
          title: Primary Category
        secondary_tags:
          items:
            type: string
          title: Secondary Tags
          type: array
        complexity_level:
          anyOf:
          - $ref: '#/components/schemas/Complexity'
          - type: 'null'
        risk_level:
          anyOf:
          - $ref: '#/components/schemas/Risk'
          - type: 'null'
        confidence_score:
          anyOf:
          - type: number
          - type: 'null'
          title: Confidence Score
        requires_clarification:
          title: Requires Clarification
          type: boolean
        clarification_trigger:
          anyOf:
          - $ref: '#/components/schemas/Reason'
          - type: 'null'
        candidate_categories:
          items:
            type: string
          title: Candidate Categories
          type: array
        category_probability:
          anyOf:
          - type: number
          - type: 'null'
          title: Category Probability
        routing_priority:
          $ref: '#/components/schemas/Priority'
        failure_code:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        ambiguity:
          anyOf:
          - $ref: '#/components/schemas/AmbiguityReport'
          - type: 'null'
        ladder:
          items:
            $ref: '#/components/schemas/Step'
          title: Ladder
          type: array
        escalation_count:
          title: Escalation Count
          type: integer
        operations:
          description: Gravest first, and 50 at most.
          items:
            $ref: '#/components/schemas/Operation'
          title: Operations
          type: array
        warnings:
          description: Fields of the submission that were ignored.
          items:
            type: string
          title: Warnings
          type: array
        explanation:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          title: Explanation
        processing_time_ms:
          title: Processing Time Ms
          type: number
        requester:
          anyOf:
          - type: string
          - type: 'null'
          title: Requester
        enforced:
          title: Enforced
          type: boolean
        metadata:
          additionalProperties: true
          title: Metadata
          type: object
        delivery:
          default: []
          items:
            $ref: '#/components/schemas/Delivery'
          title: Delivery
          type: array
        missing_elements:
          default: []
          description: With NEEDS_CLARIFICATION, as are the next two.
          items:
            type: string
          title: Missing Elements
          type: array
        suggested_questions:
          default: []
          items:
            type: string
          title: Suggested Questions
          type: array
        previous_clarification_id:
          anyOf:
          - format: uuid
            type: string
          - type: 'null'
          default: null
          title: Previous Clarification Id
        escalation_id:
          anyOf:
          - format: uuid
            type: string
          - type: 'null'
          default: null
          description: Once escalated, as are the next five.
          title: Escalation Id
        escalation_reason:
          anyOf:
          - $ref: '#/components/schemas/Reason'
          - type: 'null'
          default: null
        next_system:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Next System
        suggested_review_actions:
          default: []
          items:
            type: string
          title: Suggested Review Actions
          type: array
        due_at:
          anyOf:
          - format: date-time
            type: string
          - type: 'null'
          default: null
          title: Due At
        review_url:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Review Url
        rejection_reason:
          anyOf:
          - $ref: '#/components/schemas/Reason'
          - type: 'null'
          default: null
          description: With REJECTED, as are the next two.
        error_message:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Error Message
        error_details:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          default: null
          title: Error Details
        uncertain:
          default: false
          description: 'Routed on a guess, because the policy says `on_uncertain:
            route`.'
          title: Uncertain
          type: boolean
        routing:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: F03.
          title: Routing
        suggested_action:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: F04.
          title: Suggested Action
        confidence_note:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: F06, as is the next.
          title: Confidence Note
        missing_factors:
          default: []
          items:
            type: string
          title: Missing Factors
          type: array
        note:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: F07.
          title: Note
        queued:
          default: false
          description: F08, as are the next three.
          title: Queued
          type: boolean
        queue_reason:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Queue Reason
        retry_after:
          anyOf:
          - type: integer
          - type: 'null'
          default: null
          description: Milliseconds.
          title: Retry After
        max_retries:
          anyOf:
          - type: integer
          - type: 'null'
          default: null
          title: Max Retries
      required:
      - classification_id
      - clarification_id
      - previous_classification_id
      - classification_timestamp
      - outcome
      - revision
      - hold
      - user_message
      - state_transition
      - primary_category
      - secondary_tags
      - complexity_level
      - risk_level
      - confidence_score
      - requires_clarification
      - clarification_trigger
      - candidate_categories
      - category_probability
      - routing_priority
      - failure_code
      - ambiguity
      - ladder
      - escalation_count
      - operations
      - warnings
      - explanation
      - processing_time_ms
      - requester
      - enforced
      - metadata
      title: Result
      type: object
    ResultPage:
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
        previous:
          anyOf:
          - type: string
          - type: 'null'
          title: Previous
        results:
          items:
            $ref: '#/components/schemas/Result'
          title: Results
          type: array
      required:
      - next
      - previous
      - results
      title: ResultPage
      type: object
    Review:
      description: A result, with what a reviewer needs to decide it.
      properties:
        classification_id:
          format: uuid
          title: Classification Id
          type: string
        clarification_id:
          anyOf:
          - format: uuid
            type: string
          - type: 'null'
          title: Clarification Id
        previous_classification_id:
          anyOf:
          - format: uuid
            type: string
          - type: 'null'
          title: Previous Classification Id
        classification_timestamp:
          format: date-time
          title: Classification Timestamp
          type: string
        outcome:
          anyOf:
          - $ref: '#/components/schemas/Outcome'
          - type: 'null'
          description: Where the request stands now. Null while it is held.
        revision:
          title: Revision
          type: integer
        hold:
          anyOf:
          - $ref: '#/components/schemas/Hold'
          - type: 'null'
          description: The open escalation.
        user_message:
          title: User Message
          type: string
        state_transition:
          $ref: '#/components/schemas/State'
        primary_category:
          anyOf:
          - type: string
          - type: 'null'
          title: Primary Category
        secondary_tags:
          items:
            type: string
          title: Secondary Tags
          type: array
        complexity_level:
          anyOf:
          - $ref: '#/components/schemas/Complexity'
          - type: 'null'
        risk_level:
          anyOf:
          - $ref: '#/components/schemas/Risk'
          - type: 'null'
        confidence_score:
          anyOf:
          - type: number
          - type: 'null'
          title: Confidence Score
        requires_clarification:
          title: Requires Clarification
          type: boolean
        clarification_trigger:
          anyOf:
          - $ref: '#/components/schemas/Reason'
          - type: 'null'
        candidate_categories:
          items:
            type: string
          title: Candidate Categories
          type: array
        category_probability:
          anyOf:
          - type: number
          - type: 'null'
          title: Category Probability
        routing_priority:
          $ref: '#/components/schemas/Priority'
        failure_code:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        ambiguity:
          anyOf:
          - $ref: '#/components/schemas/AmbiguityReport'
          - type: 'null'
        ladder:
          items:
            $ref: '#/components/schemas/Step'
          title: Ladder
          type: array
        escalation_count:
          title: Escalation Count
          type: integer
        operations:
          description: Gravest first, and 50 at most.
          items:
            $ref: '#/components/schemas/Operation'
          title: Operations
          type: array
        warnings:
          description: Fields of the submission that were ignored.
          items:
            type: string
          title: Warnings
          type: array
        explanation:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          title: Explanation
        processing_time_ms:
          title: Processing Time Ms
          type: number
        requester:
          anyOf:
          - type: string
          - type: 'null'
          title: Requester
        enforced:
          title: Enforced
          type: boolean
        metadata:
          additionalProperties: true
          title: Metadata
          type: object
        delivery:
          default: []
          items:
            $ref: '#/components/schemas/Delivery'
          title: Delivery
          type: array
        missing_elements:
          default: []
          description: With NEEDS_CLARIFICATION, as are the next two.
          items:
            type: string
          title: Missing Elements
          type: array
        suggested_questions:
          default: []
          items:
            type: string
          title: Suggested Questions
          type: array
        previous_clarification_id:
          anyOf:
          - format: uuid
            type: string
          - type: 'null'
          default: null
          title: Previous Clarification Id
        escalation_id:
          anyOf:
          - format: uuid
            type: string
          - type: 'null'
          default: null
          description: Once escalated, as are the next five.
          title: Escalation Id
        escalation_reason:
          anyOf:
          - $ref: '#/components/schemas/Reason'
          - type: 'null'
          default: null
        next_system:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Next System
        suggested_review_actions:
          default: []
          items:
            type: string
          title: Suggested Review Actions
          type: array
        due_at:
          anyOf:
          - format: date-time
            type: string
          - type: 'null'
          default: null
          title: Due At
        review_url:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Review Url
        rejection_reason:
          anyOf:
          - $ref: '#/components/schemas/Reason'
          - type: 'null'
          default: null
          description: With REJECTED, as are the next two.
        error_message:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Error Message
        error_details:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          default: null
          title: Error Details
        uncertain:
          default: false
          description: 'Routed on a guess, because the policy says `on_uncertain:
            route`.'
          title: Uncertain
          type: boolean
        routing:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: F03.
          title: Routing
        suggested_action:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: F04.
          title: Suggested Action
        confidence_note:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: F06, as is the next.
          title: Confidence Note
        missing_factors:
          default: []
          items:
            type: string
          title: Missing Factors
          type: array
        note:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: F07.
          title: Note
        queued:
          default: false
          description: F08, as are the next three.
          title: Queued
          type: boolean
        queue_reason:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          title: Queue Reason
        retry_after:
          anyOf:
          - type: integer
          - type: 'null'
          default: null
          description: Milliseconds.
          title: Retry After
        max_retries:
          anyOf:
          - type: integer
          - type: 'null'
          default: null
          title: Max Retries
        client:
          title: Client
          type: string
        team:
          anyOf:
          - type: string
          - type: 'null'
          title: Team
        text:
          description: A tool call is given on one line.
          title: Text
          type: string
        original_input:
          description: For a tool call, what the agent was asked to do.
          title: Original Input
          type: string
        earlier_inputs:
          description: What earlier rounds of the exchange submitted.
          items:
            type: string
          title: Earlier Inputs
          type: array
        history:
          items:
            additionalProperties:
              type: string
            type: object
          title: History
          type: array
        tool_call:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          title: Tool Call
        context:
          additionalProperties:
            type: string
          title: Context
          type: object
        questions_and_answers:
          items:
            additionalProperties: true
            type: object
          title: Questions And Answers
          type: array
        review_warnings:
          description: What clients have said when asking for a person.
          items:
            type: string
          title: Review Warnings
          type: array
        approvals_needed:
          title: Approvals Needed
          type: integer
        first_approver:
          anyOf:
          - type: string
          - type: 'null'
          description: Who has approved this revision, where a second person must
            too.
          title: First Approver
      required:
      - classification_id
      - clarification_id
      - previous_classification_id
      - classification_timestamp
      - outcome
      - revision
      - hold
      - user_message
      - state_transition
      - primary_category
      - secondary_tags
      - complexity_level
      - risk_level
      - confidence_score
      - requires_clarification
      - clarification_trigger
      - candidate_categories
      - category_probability
      - routing_priority
      - failure_code
      - ambiguity
      - ladder
      - escalation_count
      - operations
      - warnings
      - explanation
      - processing_time_ms
      - requester
      - enforced
      - metadata
      - client
      - team
      - text
      - original_input
      - earlier_inputs
      - history
      - tool_call
      - context
      - questions_and_answers
      - review_warnings
      - approvals_needed
      - first_approver
      title: Review
      type: object
    ReviewPage:
      properties:
        count:
          title: Count
          type: integer
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
        previous:
          anyOf:
          - type: string
          - type: 'null'
          title: Previous
        results:
          items:
            $ref: '#/components/schemas/Review'
          title: Results
          type: array
      required:
      - count
      - next
      - previous
      - results
      title: ReviewPage
      type: object
    ReviewRequest:
      properties:
        reason:
          maxLength: 2000
          minLength: 1
          title: Reason
          type: string
      required:
      - reason
      title: ReviewRequest
      type: object
    Risk:
      description: The risk levels. Compare them by `floor`, since as strings they
        sort alphabetically.
      enum:
      - MINIMAL
      - LOW
      - MODERATE
      - HIGH
      - CRITICAL
      title: Risk
      type: string
    RunReport:
      properties:
        ran:
          title: Ran
          type: boolean
      required:
      - ran
      title: RunReport
      type: object
    ScriptLine:
      properties:
        path:
          title: Path
          type: string
        line:
          anyOf:
          - type: integer
          - type: 'null'
          description: Null once an edit has made it uncertain.
          title: Line
        text:
          description: Empty if the script could not be read.
          title: Text
          type: string
      required:
      - path
      - line
      - text
      title: ScriptLine
      type: object
    SentCall:
      description: MCP's `name` and `arguments`, a function call from either of OpenAI's
        APIs, or Anthropic's `tool_use`.
      properties:
        name:
          anyOf:
          - maxLength: 200
            type: string
          - type: 'null'
          default: null
          title: Name
        arguments:
          anyOf:
          - additionalProperties: true
            type: object
          - type: string
          - type: 'null'
          default: null
          description: An object, or OpenAI's JSON string of one.
          title: Arguments
        input:
          anyOf:
          - additionalProperties: true
            type: object
          - type: string
          - type: 'null'
          default: null
          description: Anthropic's name for them, or the text of a custom tool.
          title: Input
        args:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          default: null
          description: LangChain's and Gemini's name for them.
          title: Args
        description:
          anyOf:
          - maxLength: 50000
            type: string
          - type: 'null'
          default: null
          description: The tool's own.
          title: Description
        type:
          anyOf:
          - maxLength: 200
            type: string
          - type: 'null'
          default: null
          title: Type
        function:
          anyOf:
          - $ref: '#/components/schemas/SentFunction'
          - type: 'null'
          default: null
          description: Where OpenAI's Chat Completions put the call.
        custom:
          anyOf:
          - $ref: '#/components/schemas/SentFunction'
          - type: 'null'
          default: null
          description: Where they put the call of a custom tool.
        annotations:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          default: null
          description: MCP's. They can raise the risk, and never lower it.
          title: Annotations
      title: SentCall
      type: object
    SentDecision:
      additionalProperties: false
      description: A decision on one request. Any other field is refused, as is one
        that the action would not use.
      properties:
        action:
          enum:
          - approve
          - override
          - ask
          - deny
          title: Action
          type: string
        revision:
          description: The revision that you read.
          title: Revision
          type: integer
        note:
          anyOf:
          - maxLength: 2000
            type: string
          - type: 'null'
          default: null
          description: The reason, which the client sees.
          title: Note
        confirm:
          default: false
          description: Needed, with a note, to release a critical risk.
          title: Confirm
          type: boolean
        question:
          anyOf:
          - maxLength: 1000
            type: string
          - type: 'null'
          default: null
          description: 'To ask. Default: the note.'
          title: Question
        standing_minutes:
          anyOf:
          - maximum: 1440
            minimum: 1
            type: integer
          - type: 'null'
          default: null
          description: 'In approving a tool call: allow that exact call from that
            client for so long.'
          title: Standing Minutes
        primary_category:
          anyOf:
          - maxLength: 200
            type: string
          - type: 'null'
          default: null
          title: Primary Category
        secondary_tags:
          anyOf:
          - items:
              maxLength: 200
              type: string
            type: array
          - type: 'null'
          default: null
          title: Secondary Tags
        complexity_level:
          anyOf:
          - $ref: '#/components/schemas/Complexity'
          - type: 'null'
          default: null
        risk_level:
          anyOf:
          - $ref: '#/components/schemas/Risk'
          - type: 'null'
          default: null
      required:
      - action
      - revision
      title: SentDecision
      type: object
    SentFunction:
      properties:
        name:
          anyOf:
          - maxLength: 200
            type: string
          - type: 'null'
          default: null
          title: Name
        arguments:
          anyOf:
          - additionalProperties: true
            type: object
          - type: string
          - type: 'null'
          default: null
          description: An object, or OpenAI's JSON string of one.
          title: Arguments
        input:
          anyOf:
          - additionalProperties: true
            type: object
          - type: string
          - type: 'null'
          default: null
          description: Anthropic's name for them, or the text of a custom tool.
          title: Input
        args:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          default: null
          description: LangChain's and Gemini's name for them.
          title: Args
        description:
          anyOf:
          - maxLength: 50000
            type: string
          - type: 'null'
          default: null
          description: The tool's own.
          title: Description
      title: SentFunction
      type: object
    SentStop:
      additionalProperties: false
      description: Why a session is stopped.
      properties:
        note:
          description: Each later call is rejected with it.
          maxLength: 2000
          title: Note
          type: string
      required:
      - note
      title: SentStop
      type: object
    State:
      enum:
      - CLASSIFIED
      - NEEDS_CLARIFICATION
      - ESCALATED
      - REJECTED
      title: State
      type: string
    Step:
      description: One tier's report on the way up the ladder.
      properties:
        tier:
          $ref: '#/components/schemas/Tier'
        category:
          anyOf:
          - type: string
          - type: 'null'
          title: Category
        confidence:
          anyOf:
          - type: number
          - type: 'null'
          title: Confidence
        reason:
          title: Reason
          type: string
        ms:
          title: Ms
          type: number
      required:
      - tier
      - category
      - confidence
      - reason
      - ms
      title: Step
      type: object
    StoppedSession:
      properties:
        id:
          format: uuid
          title: Id
          type: string
        client:
          title: Client
          type: string
        requester:
          anyOf:
          - type: string
          - type: 'null'
          title: Requester
        session:
          anyOf:
          - type: string
          - type: 'null'
          description: Its `context.session`, or null once that request is erased.
          title: Session
        classification_id:
          description: The request from which it was stopped.
          format: uuid
          title: Classification Id
          type: string
        stopped_at:
          format: date-time
          title: Stopped At
          type: string
        stopped_by:
          title: Stopped By
          type: string
        note:
          title: Note
          type: string
      required:
      - id
      - client
      - requester
      - session
      - classification_id
      - stopped_at
      - stopped_by
      - note
      title: StoppedSession
      type: object
    StoppedSessionPage:
      properties:
        count:
          title: Count
          type: integer
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
        previous:
          anyOf:
          - type: string
          - type: 'null'
          title: Previous
        results:
          items:
            $ref: '#/components/schemas/StoppedSession'
          title: Results
          type: array
      required:
      - count
      - next
      - previous
      - results
      title: StoppedSessionPage
      type: object
    Submission:
      description: The hand-off from a clarification system.
      properties:
        clarification_timestamp:
          anyOf:
          - format: date-time
            type: string
          - type: 'null'
          default: null
          title: Clarification Timestamp
        clarification_questions_asked:
          anyOf:
          - items:
              maxLength: 50000
              type: string
            type: array
          - minimum: 0
            type: integer
          default: []
          title: Clarification Questions Asked
        clarification_responses:
          anyOf:
          - items:
              maxLength: 50000
              type: string
            type: array
          - items:
              additionalProperties:
                maxLength: 50000
                type: string
              type: object
            type: array
          - additionalProperties:
              maxLength: 50000
              type: string
            type: object
          default: []
          title: Clarification Responses
        history:
          default: []
          description: Earlier turns, as OpenAI's or Anthropic's clients keep them.
            The last five spoken ones count.
          items:
            $ref: '#/components/schemas/HistoryTurn'
          title: History
          type: array
        context:
          $ref: '#/components/schemas/Context'
        policy:
          anyOf:
          - maxLength: 200
            type: string
          - type: 'null'
          default: null
          title: Policy
        previous_classification_id:
          anyOf:
          - format: uuid
            type: string
          - type: 'null'
          default: null
          title: Previous Classification Id
        metadata:
          additionalProperties: true
          default: {}
          description: The client's own, echoed in every hand-off.
          title: Metadata
          type: object
        requester:
          anyOf:
          - maxLength: 200
            type: string
          - type: 'null'
          default: null
          description: Who asked, on the client's word.
          title: Requester
        min_risk:
          anyOf:
          - $ref: '#/components/schemas/Risk'
          - type: 'null'
          default: null
          description: Can only raise the risk.
        expires_at:
          anyOf:
          - format: date-time
            type: string
          - type: 'null'
          default: null
          description: A hold ends then, at the latest. UTC unless it has an offset.
          title: Expires At
        clarified_input:
          maxLength: 50000
          minLength: 1
          title: Clarified Input
          type: string
        original_input:
          maxLength: 50000
          title: Original Input
          type: string
        clarification_id:
          format: uuid
          title: Clarification Id
          type: string
        clarification_status:
          examples:
          - complete
          maxLength: 200
          title: Clarification Status
          type: string
      required:
      - clarified_input
      - original_input
      - clarification_id
      - clarification_status
      title: Submission
      type: object
    TaskOutput:
      properties:
        output_id:
          format: uuid
          title: Output Id
          type: string
        task_id:
          title: Task Id
          type: string
        reason:
          title: Reason
          type: string
        suggestions:
          items:
            type: string
          title: Suggestions
          type: array
        risk_warnings:
          items:
            type: string
          title: Risk Warnings
          type: array
        generated_at:
          format: date-time
          title: Generated At
          type: string
      required:
      - output_id
      - task_id
      - reason
      - suggestions
      - risk_warnings
      - generated_at
      title: TaskOutput
      type: object
    Tier:
      enum:
      - rules
      - semantic
      - expert
      - llm
      - human
      title: Tier
      type: string
    Type:
      enum:
      - request.classified
      - request.needs_clarification
      - request.escalated
      - request.rejected
      - request.withdrawn
      title: Type
      type: string
  securitySchemes:
    apiKey:
      type: http
      scheme: bearer
    personalToken:
      type: http
      scheme: bearer

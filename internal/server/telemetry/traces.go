package telemetry

import (
	"context"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"picket/internal/server/audit"
)

// Traces returns a function that exports a span for each record over OTLP/HTTP, and one that sends the last of them.
// A span holds no argument and no answer.
func Traces(
	ctx context.Context, url, version string,
) (observe func(audit.Record), stop func(context.Context) error, err error) {
	exporter, err := otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(url))
	if err != nil {
		return nil, nil, err
	}

	service := resource.NewSchemaless(
		attribute.String("service.name", "picket"),
		attribute.String("service.version", version),
	)
	provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(service))
	tracer := provider.Tracer("picket")
	return func(r audit.Record) { exportSpan(tracer, r) }, provider.Shutdown, nil
}

func exportSpan(tracer trace.Tracer, r audit.Record) {
	carrier := propagation.MapCarrier{"traceparent": r.TraceParent}
	parent := propagation.TraceContext{}.Extract(context.Background(), carrier)

	_, span := tracer.Start(parent, toolOf(r),
		trace.WithTimestamp(r.Time),
		trace.WithSpanKind(trace.SpanKindServer),
		trace.WithAttributes(
			attribute.String("picket.receipt", r.Receipt),
			attribute.String("picket.persona", r.Persona),
			attribute.String("picket.outcome", string(r.Outcome)),
			attribute.Int("picket.answer_bytes", r.Bytes),
			attribute.Int("picket.shards", r.Shards),
			attribute.Int64("picket.took_ms", r.TookMS),
		),
	)
	if r.Outcome == audit.Failed {
		span.SetStatus(codes.Error, r.Reason)
	}

	took := time.Duration(r.MS * float64(time.Millisecond))
	span.End(trace.WithTimestamp(r.Time.Add(took)))
}

"""OpenAI's Responses API: calls and results are items, listed beside the messages."""

from .adapter import Adapter, call_part, result_part

ADAPTER = Adapter(
    calls={"function_call": call_part},
    results={"function_call_output": result_part},
    plain_parts=("input_text", "output_text"),
    items={"function_call": "assistant", "function_call_output": "tool"},
)

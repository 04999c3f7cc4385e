from datetime import datetime

import pytest
from genai_prices import Usage, calc_price

from ctxlint.tokens.models import find_model, known_models, prices_date

NOT_IN_GENAI_PRICES = {"claude-mythos-5", "claude-mythos-5-1"}
PROVIDERS = {"c": "anthropic", "gp": "openai", "o": "openai", "ge": "google", "d": "deepseek"}


def published(name, provider, **usage):
    date = datetime.fromisoformat(f"{prices_date()}T12:00:00+00:00")
    price = calc_price(Usage(**usage), name, provider_id=provider, genai_request_timestamp=date)
    return pytest.approx(float(price.total_price))


@pytest.mark.parametrize("name", sorted(set(known_models()) - NOT_IN_GENAI_PRICES))
@pytest.mark.parametrize("size", [1_000, 300_000])
def test_prices_agree_with_genai_prices(name, size):
    model = find_model(name)
    provider = next((owner for start, owner in PROVIDERS.items() if name.startswith(start)), "aws")
    if provider == "aws":
        name = f"amazon.{name}-v1:0"
    for rate, usage in {
        "input": {},
        "read": {"cache_read_tokens": size},
        "write": {"cache_write_tokens": size},
    }.items():
        assert model.usd(size, rate) == published(name, provider, input_tokens=size, **usage)


@pytest.mark.parametrize("region", ["us", "eu", "global"])
def test_bedrock_regions_agree_with_genai_prices(region):
    name = f"{region}.anthropic.claude-haiku-4-5-20251001-v1:0"
    assert find_model(name).usd(1000, "input") == published(name, "aws", input_tokens=1000)


@pytest.mark.parametrize(
    ("name", "listed"),
    [
        ("claude-sonnet-4-5-20250929", "claude-sonnet-4-5"),
        ("claude-sonnet-4-20250514", "claude-sonnet-4-0"),
        ("claude-3-5-haiku-latest", "claude-3-5-haiku"),
        ("claude-opus-4-5@20251101", "claude-opus-4-5"),
        ("claude-3-5-sonnet-v2@20241022", "claude-3-5-sonnet"),
        ("bedrock/us.anthropic.claude-opus-4-5-20251101-v1:0", "claude-opus-4-5"),
        ("bedrock:anthropic.claude-opus-4-6-v1", "claude-opus-4-6"),
        ("bedrock:us.anthropic.claude-opus-4-7", "claude-opus-4-7"),
        ("openrouter/anthropic/claude-sonnet-4.6", "claude-sonnet-4-6"),
        ("anthropic:claude-opus-5", "claude-opus-5"),
        ("Opus[1m]", "claude-opus-5-6"),
        ("openai/gpt-4o-2024-08-06", "gpt-4o"),
        ("models/gemini-2.5-flash", "gemini-2.5-flash"),
        ("us.amazon.nova-lite-v1:0", "nova-lite"),
        ("deepseek/deepseek-chat", "deepseek-chat"),
        (None, "claude-opus-5-6"),
    ],
)
def test_names_resolve(name, listed):
    assert find_model(name).id == listed


@pytest.mark.parametrize(
    ("name", "tokenizer"),
    [("claude-opus-9", "claude-4.7"), ("claude-3-haiku-20240307", "claude-3"), ("qwen3", "o200k")],
)
def test_an_unknown_model_has_a_tokenizer_and_no_price(name, tokenizer):
    model = find_model(name)
    assert (model.tokenizer, model.cache_minimum) == (tokenizer, None)
    assert model.usd(1000, "input") is None


def test_a_miss_costs_the_excess_over_a_read():
    model = find_model("claude-opus-5")
    assert model.usd(1_000_000, "missed-write") == 6.25 - 0.5
    assert model.usd(1_000_000, "missed-write-1h") == 10 - 0.5
    assert model.usd(1_000_000, "missed-input") == 5 - 0.5

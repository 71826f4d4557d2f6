"""How the benchmarks print their figures."""


def rate_text(rate: float) -> str:
    if rate >= 1e8:
        return f"{rate / 1e6:,.0f}M"
    if rate >= 1e6:
        return f"{rate / 1e6:.1f}M"
    return f"{float(f'{rate:.2g}'):,.0f}"


def report(kind: str, text: str) -> None:
    print(f"{kind}: {text}", flush=True)


def verdict(value: float, target: float, target_text: str) -> str:
    return f"(target {target_text}: {'met' if value >= target else 'MISSED'})"

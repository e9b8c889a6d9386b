"""The sight network: a small U-Net of plain convolutions, which processors run fastest."""

import copy

import torch
from torch import nn
from torch.nn import functional

from deskhand.screen.pixels.channels import CHANNELS, PLANES, ROLE_CHANNELS


def block(inputs: int, outputs: int, stride: int = 1, dilation: int = 1, size: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, dilation * ((size - 1) // 2), dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, width: int, dilation: int = 1) -> None:
        super().__init__()
        self.inner = block(width, width, dilation=dilation)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return features + self.inner(features)


class Network(nn.Module):
    """Takes the planes of pictures, scaled to lie between -1 and 1, and gives logits."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(block(PLANES, 32, 4, size=6), block(32, 32)),
                nn.Sequential(block(32, 48, 2), Residual(48)),
                nn.Sequential(block(48, 80, 2), Residual(80), Residual(80, 2)),
                nn.Sequential(block(80, 112, 2), Residual(112), Residual(112, 2), Residual(112, 3)),
            ]
        )
        self.narrow = nn.ModuleList(block(wide, slim, size=1) for wide, slim in ((112, 80), (80, 48), (48, 32)))
        self.up = nn.ModuleList(block(width, width) for width in (80, 48, 32))
        self.head = nn.Conv2d(32, CHANNELS, 1)
        nn.init.constant_(self.head.bias, -2)
        nn.init.constant_(self.head.bias[:1], 1)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        levels = []
        for stage in self.down:
            levels.append(features := stage(features))
        for narrow, stage, finer in zip(self.narrow, self.up, levels[-2::-1], strict=True):
            features = stage(finer + functional.interpolate(narrow(features), scale_factor=2))
        return self.head(features)


class Shipped(nn.Module):
    """As Deskhand calls it: one picture's planes of bytes in, and shares from 0 to 1 out, with the channels first."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = copy.deepcopy(network)
        next(self.network.parameters()).data /= 128  # scaling the first filters is cheaper than scaling each picture

    def forward(self, planes: torch.Tensor) -> torch.Tensor:
        logits = self.network(planes[None].float())[0]
        odds = (logits[ROLE_CHANNELS] - logits[ROLE_CHANNELS].amax(0)).exp()  # ONNX's own softmax is slow on this axis
        return torch.cat([odds / odds.sum(0), logits[ROLE_CHANNELS.stop :].sigmoid()])
